"""A package, so that no `tests` that a library installs can stand in for it."""
