"""What printing asks about a handout's items."""
