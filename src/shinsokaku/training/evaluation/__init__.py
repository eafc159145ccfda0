"""Scoring a model, from raw text, against our labels and against human annotation."""
