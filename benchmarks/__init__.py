"""Time mlcore beside its peers: ``python -m benchmarks [part of a name ...]``."""
