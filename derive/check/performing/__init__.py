"""What each command does to the scopes in force, and what it finds."""
