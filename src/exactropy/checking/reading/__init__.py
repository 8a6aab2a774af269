"""From a file as its author wrote it to a `Document`: sentences, formulas and tables, unjudged."""
