"""Scoring an engine on labelled folders."""
