"""Times derive beside its baselines: `python -m benchmarks`. docs/benchmarks.md gives the method."""
