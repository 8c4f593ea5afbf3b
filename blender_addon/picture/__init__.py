"""The picture of a run, which the live view and the film share: what stands where, and how fast time passes."""
