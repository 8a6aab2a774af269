"""The meaning of a syntax tree under bindings."""
