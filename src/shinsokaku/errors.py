"""The one family of errors that Shinsokaku raises for faults in what it is given."""

import importlib.util
import os


class ShinsokakuError(Exception):
    """A fault that the user can repair. The command line prints it as one line."""


class InputError(ShinsokakuError):
    """Bad input, with the file and line where they are known."""

    def __init__(self, message: str, source: str | os.PathLike[str] | None = None, line: int | None = None):
        super().__init__(message, source, line)
        self.message = message
        self.source = None if source is None else os.fspath(source)
        self.line = line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.source, self.line) if part is not None)
        return f"{place}: {self.message}" if place else self.message


class ModelError(InputError):
    """A model file that is missing, damaged, of the wrong kind or from a newer release."""


def require_extra(extra: str, *modules: str) -> None:
    """Raise an error with the pip command if one of an extra's modules is not installed."""
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise ShinsokakuError(f'this needs {module}, which comes with: pip install "shinsokaku[{extra}]"')
