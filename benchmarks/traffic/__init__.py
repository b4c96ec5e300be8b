"""The parts of benchmarks/load.py that run in other processes."""
