"""Lifts in three dimensions: the load's path, and what the boom and the load pass on the way."""
