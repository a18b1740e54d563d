"""Google's MediaPipe models: fetched from their makers' package and converted at build time."""
