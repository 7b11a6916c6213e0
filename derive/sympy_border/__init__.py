"""Terms to and from SymPy's expressions."""
