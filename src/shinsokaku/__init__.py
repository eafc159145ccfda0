"""Deep cases (semantic roles) and predicate attributes for raw Japanese text."""

import importlib
from typing import TYPE_CHECKING, Any

from shinsokaku.errors import InputError, ModelError, ShinsokakuError
from shinsokaku.results import Argument, Predicate, Sentence, Sentences

__version__ = "0.2.0"
__all__ = [
    "Analyzer",
    "Argument",
    "Corpus",
    "InputError",
    "ModelError",
    "Predicate",
    "Sentence",
    "Sentences",
    "ShinsokakuError",
    "analyze",
    "analyze_frame",
    "from_frame",
    "to_arrow",
    "to_pandas",
    "to_polars",
]

_MODULES = {
    **dict.fromkeys(("Analyzer", "analyze"), "analyzer"),
    "Corpus": "queries",
    **dict.fromkeys(
        ("analyze_frame", "from_frame", "to_arrow", "to_pandas", "to_polars"), "integrations.dataframes"
    ),
}
"""Imported on first use, so that a search loads no tokeniser and an analysis no Arrow."""

if TYPE_CHECKING:
    from shinsokaku.analyzer import Analyzer, analyze
    from shinsokaku.integrations.dataframes import analyze_frame, from_frame, to_arrow, to_pandas, to_polars
    from shinsokaku.queries import Corpus
else:

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
