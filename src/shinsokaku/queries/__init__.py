"""Searching and counting an analysed corpus."""

from shinsokaku.queries.corpus import Corpus

__all__ = ["Corpus"]
