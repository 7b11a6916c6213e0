"""Eigenvalues, eigenvectors and the singular value decomposition."""
