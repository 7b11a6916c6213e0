"""`derive site`: the checker as a static web page, on Pyodide."""
