"""What could be proved and yet mislead: names that look alike, eaten backslashes, lines that nothing checks."""
