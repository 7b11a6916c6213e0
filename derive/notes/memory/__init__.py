"""What one check of some notes keeps for the next, so that an edit costs only the work that it bears on."""
