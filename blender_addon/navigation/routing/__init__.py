"""One crane's way among fixed outlines: the mesh, A* over its corners, and what blocks it."""
