"""The Blender scene as the site's source of truth: its tags and data, and the way to and from a `Project`."""
