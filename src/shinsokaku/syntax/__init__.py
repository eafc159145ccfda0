"""Sentences, tokens, bunsetsu, heads and entity types. The only importer of the tokeniser."""
