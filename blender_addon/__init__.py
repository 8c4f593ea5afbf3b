"""Craneway in Blender: it owns space, and draws the picture."""
