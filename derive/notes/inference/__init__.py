"""From syntax to every reasonable term and statement, given what each name stands for."""
