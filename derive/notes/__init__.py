"""Reading existing LaTeX and Markdown notes into steps."""
