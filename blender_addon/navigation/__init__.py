"""Space. It takes triangles and answers the model's questions; it never touches `bpy`.

`survey` finds what each thing occupies, `routing` one crane's way among them, `traffic` the ways of several, and
`lifting` a load's path. The modules here put them to work on a layout that follows the run.
"""
