"""The `craneway` command line."""

from .entry import main

__all__ = ["main"]
