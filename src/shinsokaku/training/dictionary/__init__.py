"""Building the predicate dictionary, and fitting and evaluating the attribute models."""
