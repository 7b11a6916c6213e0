"""Terms and statements as they were written, with their shapes."""
