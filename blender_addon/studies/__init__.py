"""Replications with real routing, in worker processes on this machine or on a Dask cluster."""
