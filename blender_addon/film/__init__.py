"""A run as a film: baked to ordinary keyframes, and rendered to an MP4 by a Blender of its own."""
