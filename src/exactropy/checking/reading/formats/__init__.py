"""The structure of each kind of file: its paragraphs, headings, tables and formulas."""
