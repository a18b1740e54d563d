"""Recipes for the fingerspelling models. Each runs as `python -m models.signs.NAME`."""
