- id: derive-notes
  name: Check the mathematics in notes
  description: Puts each step in LaTeX and Markdown notes through derive. Pass the model as args, [--given, model.py].
  entry: derive check
  language: python
  files: \.(tex|md|qmd|Rmd)$
- id: derive-proofs
  name: Check proof files
  description: Checks every step of the proof files in proofs/.
  entry: derive check
  language: python
  files: ^proofs/[^_/][^/]*\.py$
