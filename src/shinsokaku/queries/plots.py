"""Counts as bar charts and heat maps."""

import math
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from shinsokaku.charts import figure, require_charts
from shinsokaku.errors import InputError
from shinsokaku.formats.names import PathLike
from shinsokaku.formats.terminal import printable
from shinsokaku.roles import colour_of

if TYPE_CHECKING:
    from shinsokaku.queries.counts import Counts

KINDS = ("bars", "heatmap")
_FORMATS = (".png", ".svg", ".pdf")
_MOST = {"bars": (12, 12), "heatmap": (40, 24)}
"""The groups and the values that a chart has room for."""
_LEAST_HOTTEST = 2 * 1.96
"""No smaller residual gets the full colour, so that chance differences stay pale."""
_WORDING = {
    "share": ("share, with its 95% interval", "割合と95%信頼区間"),
    "residual": ("adjusted residual", "調整済み残差"),
    "shown": ("the largest {} of {}", "{1}のうち上位{0}"),
}


def check_chart(path: PathLike) -> None:
    """Raise an error unless a chart can be drawn under this name."""
    if Path(path).suffix.lower() not in _FORMATS:
        raise InputError(f"a chart's name must end in {', '.join(_FORMATS)}", path)
    require_charts()


def draw(counts: "Counts", path: PathLike, kind: str, language: str | None, title: str) -> None:
    check_chart(path)
    if kind not in KINDS:
        raise InputError(f"there is no chart {kind!r}; use {' or '.join(KINDS)}")
    if not counts.cells:
        raise InputError("no argument meets the conditions, so there is nothing to draw")
    words = {key: both[language == "ja"] for key, both in _WORDING.items()}
    cells = np.array(counts.cells, object).reshape(len(counts.groups), -1)  # [groups, values]
    largest = np.argsort([-row[0].total for row in cells], kind="stable")[: _MOST[kind][0]]
    cells = cells[np.sort(largest), : _MOST[kind][1]]
    notes = [counts.summary()] + [
        f"{name}: {words['shown'].format(shown, len(whole))}"
        for name, shown, whole in zip(
            (counts.by, counts.of), cells.shape, (counts.groups, counts.values), strict=True
        )
        if shown < len(whole)
    ]
    groups = [f"{_short(counts.group_name(row[0].group, language))} (n = {row[0].total:,})" for row in cells]
    values = [_short(counts.name(cell.value, language)) for cell in cells[0]]
    across = min(len(groups), 3 if len(groups) in (5, 6, 9) else 4)
    down = math.ceil(len(groups) / across)
    if kind == "bars":
        size = max(1.2 + 2.6 * across, 6.5), 1.1 + down * (0.5 + 0.27 * len(values))
    else:
        size = max(3.4 + 0.55 * len(values), 6.5), 2.2 + 0.4 * len(groups)
    with figure(path, *size) as drawn:
        import matplotlib

        matplotlib.rcParams["savefig.dpi"] = 200  # until the block ends
        drawn.set_layout_engine("constrained", w_pad=0.1, h_pad=0.08)
        if kind == "bars":
            colours = [colour_of(cell.value if counts.of == "role" else "theme") for cell in cells[0]]
            _bars(
                drawn.subplots(down, across, sharex=True, sharey=True, squeeze=False),
                cells,
                groups,
                values,
                colours,
            )
            notes.insert(0, words["share"])
        else:
            _heat_map(drawn, cells, groups, values, words["residual"] if counts.test else None)
        drawn.suptitle(printable(title or " × ".join(filter(None, (counts.of, counts.by)))), fontsize=13)
        drawn.supxlabel(
            textwrap.fill(printable("; ".join(notes)), int(15 * size[0])), fontsize=9, color="#555"
        )


def _bars(panels: Any, cells: Any, groups: list[str], values: list[str], colours: list[str]) -> None:
    for panel in panels.flat[len(groups) :]:
        panel.set_visible(False)
    for panel, row, group in zip(panels.flat, cells, groups, strict=False):
        share, low, high = np.array([(cell.share, cell.low, cell.high) for cell in row]).T
        errors = np.maximum([share - low, high - share], 0)
        panel.barh(
            range(len(row)),
            share,
            0.72,
            color=colours,
            xerr=errors,
            error_kw={"linewidth": 0.8, "alpha": 0.6},
        )
        panel.set_title(group, fontsize=11, loc="left")
        panel.xaxis.set_major_formatter("{x:.0%}")
        panel.tick_params(left=False, labelbottom=True)
        panel.grid(axis="x", color="#e4e4e4")
        panel.set_axisbelow(True)
    panels[0, 0].set_yticks(range(len(values)), values)
    panels[0, 0].invert_yaxis()


def _heat_map(drawn: Any, cells: Any, groups: list[str], values: list[str], residual: str | None) -> None:
    """Shares as numbers, on colours for the residuals; on colours for the shares where there is no test."""
    panel = drawn.subplots()
    heat = np.array([[cell.residual if residual else cell.share for cell in row] for row in cells])
    limit = max(np.abs(heat).max(), _LEAST_HOTTEST if residual else 0)
    image = panel.imshow(heat, cmap="RdBu_r", vmin=-limit, vmax=limit, aspect="auto")
    for (y, x), cell in np.ndenumerate(cells):
        colour = "white" if abs(heat[y, x]) > 0.6 * limit else "black"
        panel.text(x, y, f"{cell.share:.0%}", ha="center", va="center", fontsize=9, color=colour)
    panel.set_xticks(range(len(values)), values, rotation=45, ha="right", rotation_mode="anchor")
    panel.set_yticks(range(len(groups)), groups)
    panel.spines[:].set_visible(False)
    if residual:
        drawn.colorbar(image, label=residual)


def _short(name: Any) -> str:
    text = printable(name)
    return text if len(text) <= 20 else f"…{text[-19:]}"
