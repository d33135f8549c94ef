"""Benchmarks. Each module's `run()` returns rows of (work, target, measured)."""
