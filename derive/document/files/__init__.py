"""Running proof files and books, with their imports and settings."""
