"""`derive lsp`: verdicts in the editor, by the Language Server Protocol."""
