"""Builds the Blender extension from the installed packages, and installs it in the user's Blender."""
