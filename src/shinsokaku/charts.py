"""Matplotlib figures in which Japanese renders on any machine. Needs the extra `charts`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from shinsokaku.atomic import replacing
from shinsokaku.errors import require_extra

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def require_charts() -> None:
    """Raise an error with the pip command unless charts can be drawn."""
    require_extra("charts", "matplotlib", "matplotlib_fontja")


@contextmanager
def figure(path: str | os.PathLike[str], width: float, height: float) -> Iterator["Figure"]:
    """A figure of this size in inches, saved as the block ends, in the format of the path's extension.

    It needs no display, and takes no text for a formula.
    """
    require_charts()
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(
        {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}
    ):
        import matplotlib_fontja  # inside the context, since importing it changes the settings

        matplotlib_fontja.japanize()
        drawn = Figure((width, height), layout="constrained")
        yield drawn
        with replacing(path) as temporary:
            drawn.savefig(temporary, format=Path(path).suffix[1:].lower() or "png")
