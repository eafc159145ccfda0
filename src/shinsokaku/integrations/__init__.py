"""Shinsokaku in data frames and spaCy."""
