"""Shinsokaku in Jupyter, data frames and spaCy."""
