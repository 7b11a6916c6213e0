"""Square roots and lengths."""
