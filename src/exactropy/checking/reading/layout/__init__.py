"""From a formula as it is laid out on the page to chains of parsed sides."""
