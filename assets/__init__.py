"""The demo site: an invented plant, as tables and as a .blend. CC0."""
