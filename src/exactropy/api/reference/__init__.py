"""Reference values for people who test numerical libraries, and audits against them."""
