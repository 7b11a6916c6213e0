"""What a handout has been told so far: its names, items and commands, by notebook cell, and the verdicts on them."""
