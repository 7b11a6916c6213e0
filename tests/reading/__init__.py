"""A second reading of docs/language.md, in NumPy, which shares no code with `derive`. See docs/testing.md."""

import os

# The matrices are tiny, so threads only wait for each other. This must come before NumPy is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
