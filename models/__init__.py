"""Recipes that train our own weights or convert other people's."""
