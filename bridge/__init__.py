"""What Blender and the simulation share: the project, the messages, the link and the recording."""
