- id: exactropy-check
  name: exactropy check
  description: Verify the information-theory derivations in notes.
  entry: exactropy check --quiet
  language: python
  files: \.(tex|md|markdown|ipynb)$
  # exactropy checks files in parallel itself, and needs to see which of them input which.
  require_serial: true
