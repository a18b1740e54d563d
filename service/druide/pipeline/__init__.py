"""The engines: pictures in, results out."""
