"""Corpus building, fitting, evaluation and the experiments. Only the command line imports this."""
