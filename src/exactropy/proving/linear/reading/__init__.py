"""From syntax trees to cases. A certificate is checked against what this package reads."""
