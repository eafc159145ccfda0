"""Semantic attributes of predicates, after Nakaiwa and Seki: entries, models, conditions and drafts.

Start from `assistant.Assistant`, `notation.parse_entry`, `files.read_entries` and `induction.induce`.
"""
