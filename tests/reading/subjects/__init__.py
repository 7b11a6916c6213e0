"""One file for each subject of the language. Every file here is imported, and registers its own names."""
