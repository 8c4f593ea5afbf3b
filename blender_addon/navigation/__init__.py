"""Space. It takes triangles and answers the model's questions; it never touches `bpy`.

`survey` finds what each thing occupies, `routing` finds one crane's way among them, and the modules here put both
to work on a layout that follows the run.
"""
