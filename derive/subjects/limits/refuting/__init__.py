"""How the refuter works out a limit, on a population from which ever more rows are drawn."""
