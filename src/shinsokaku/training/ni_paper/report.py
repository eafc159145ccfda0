"""Running the experiments, and writing their tables and figures into a folder."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from shinsokaku import charts
from shinsokaku.atomic import replacing
from shinsokaku.cases.bayes import Denominator
from shinsokaku.formats.tables import write_table
from shinsokaku.formats.terminal import printable
from shinsokaku.training.ni_paper import tables
from shinsokaku.training.ni_paper.grid import Grid
from shinsokaku.training.ni_paper.tables import PAPER_DEPTH, Table

_TABLES = ("summary", "classes", "table2", "figure1a", "figure1b", "figure2a", "figure2b", "table3")
FILES = (*(f"{name}.tsv" for name in _TABLES), "figure1.png", "figure2.png", "report.md")
_MARKUP = re.compile(r"[\\|<*_`\[&]")


def write_report(grid: Grid, denominator: Denominator, folder: Path) -> dict[str, Table]:
    """Search the grid, write FILES, and return the tables by name."""
    grid.search(denominator)
    trial = grid.trials(PAPER_DEPTH)[None]
    depths, thresholds = (
        tables.by_depth(grid, denominator),
        tables.by_threshold(grid, denominator, trial.counts),
    )
    made = [
        tables.summary(grid),
        tables.by_class(grid, denominator),
        tables.top_features(grid, trial.features, trial.counts),
        *depths,
        *thresholds,
        *([tables.by_source(grid, denominator)] if len(grid.training) > 1 else []),
    ]
    named = dict(zip(_TABLES, made, strict=False))
    for name, table in named.items():
        write_table(folder / f"{name}.tsv", table.columns, table.rows)
    _draw(folder / "figure1.png", depths, "汎化の深さ depth (0: none)", "正答率 accuracy (%)", emphasised=1)
    _draw(folder / "figure2.png", thresholds, "tf-idf の閾値 threshold", "F 値, 正答率 (%)", emphasised=-1)
    with replacing(folder / "report.md") as temporary:
        temporary.write_text("".join(f"{line}\n" for line in _markdown(made, denominator)), "utf-8")
    return named


def _draw(path: Path, panels: Sequence[Table], across: str, measure: str, emphasised: int) -> None:
    """Two panels with a line for each column of their tables, the emphasised one in black."""
    with charts.figure(path, 10, 3.8) as figure:
        for axes, table, up in zip(figure.subplots(1, 2), panels, (measure, "素性数 features"), strict=True):
            steps, *series = zip(*table.rows, strict=True)
            for column, values in enumerate(series, 1):
                style = (
                    {"color": "black", "linewidth": 2} if column == emphasised % len(table.columns) else {}
                )
                axes.plot(list(map(str, steps)), values, marker=".", **style)
            axes.set(title=table.title, xlabel=across, ylabel=up)
            axes.tick_params("x", labelsize=8, labelrotation=45)
        figure.legend(figure.axes[0].lines, panels[1].columns[1:], loc="outside right center", frameon=False)


def _markdown(made: Sequence[Table], denominator: Denominator) -> Iterator[str]:
    yield f"# Naive Bayes on に\n\nEquation 3 is in its {denominator} form unless a row says otherwise.\n"
    yield "![Figure 1](figure1.png)\n\n![Figure 2](figure2.png)"
    for table in made:
        yield f"\n## {table.title}\n"
        for row in (table.columns, ["---"] * len(table.columns), *table.rows):
            cells = (_MARKUP.sub(r"\\\g<0>", printable(cell)) for cell in row)
            yield f"| {' | '.join(cells)} |"
