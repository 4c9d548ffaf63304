"""Replay on the phones of several hosts, scheduled by dask.distributed (the `cluster` extra)."""
