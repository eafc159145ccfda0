"""Deep cases (semantic roles) and predicate attributes for raw Japanese text."""

from shinsokaku.analyzer import Analyzer, analyze
from shinsokaku.errors import InputError, ModelError, ShinsokakuError
from shinsokaku.results import Argument, Predicate, Sentence

__version__ = "0.1.0"
__all__ = [
    "Analyzer",
    "Argument",
    "InputError",
    "ModelError",
    "Predicate",
    "Sentence",
    "ShinsokakuError",
    "analyze",
]
