- id: derive-notes
  name: Check the mathematics in notes
  description: Checks the notes that have changed, and all of them if a model or a file of macros has.
  entry: derive check --changed
  language: python
  always_run: true
  require_serial: true
  verbose: true  # a doubtful step does not stop the commit, and should still be seen
- id: derive-proofs
  name: Check proof files
  description: Checks every step of the proof files in proofs/.
  entry: derive check
  language: python
  files: ^proofs/[^_/][^/]*\.py$
