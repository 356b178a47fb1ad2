"""The sharded matrix, on threads or on Dask, and the algebra over it."""
