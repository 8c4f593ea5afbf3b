"""The `craneway` command line."""

from .frame import main

__all__ = ["main"]
