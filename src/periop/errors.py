"""The error for anything a user can put right."""


class PeriopError(Exception):
    """Its message names the file, the place, the cause and the remedy. The CLI prints it without a traceback."""
