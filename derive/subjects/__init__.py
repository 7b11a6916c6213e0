"""The mathematics, one folder to a subject. docs/extending.md says what goes in each file."""
