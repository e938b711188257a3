"""The one exception."""


class Error(Exception):
    """Why something was refused: the cause, its place where it has one, and the cure."""


def refusal(cause: str, cure: str) -> Error:
    """An error in the layout of the program's own."""
    return Error(f"{cause}\n = help: {cure}")
