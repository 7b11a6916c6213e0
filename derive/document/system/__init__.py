"""The operating system's side: saved text, installed folders and signals."""
