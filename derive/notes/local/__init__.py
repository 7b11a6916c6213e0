"""Notes with no model: each step is given the most general shapes that fit it, and is proved from little."""
