"""The recipe of the skin model."""
