"""Live video on worker processes, and its results to any number of subscribers."""
