"""A handout as blocks of prose and displays, in no format yet."""
