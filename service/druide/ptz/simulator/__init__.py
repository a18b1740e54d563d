"""Cameras made of software, which speak real VISCA and show what they see."""
