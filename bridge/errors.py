"""The error that is shown to the planner as a message, never as a traceback."""


class InputError(Exception):
    """Something is wrong with what the user gave. Each fault names its file, row or object."""

    def __init__(self, *faults: str) -> None:
        super().__init__("\n".join(faults))
        self.faults = faults
