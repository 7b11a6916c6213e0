"""The page as LaTeX, PDF, Markdown or HTML, and its file."""
