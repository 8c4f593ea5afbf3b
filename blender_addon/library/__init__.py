"""The component library: meshes for cranes, modules, facilities and the rest, drawn to the size of their rows."""
