"""Overlays, and a signer drawn by code."""
