"""Skin colour: chrominance spaces and their study, skin models, colour edges and blobs."""
