"""The labelled corpus: its sources, our stand-off labels, and the join of the two."""
