"""The files that are timed. They are seeded, so every run times the same ones."""
