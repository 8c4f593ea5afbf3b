"""The run in the viewport: its clock, the user's edits to it, and what is drawn over it."""
