"""How large an input may be. Past a limit it is refused at once."""

SENTENCE_CHARACTERS = 250_000
"""A sentence is analysed whole, so this bounds memory. Plain text has no other limit."""

RECORD_CHARACTERS = 2_000_000
"""A table's row, a line of Aozora text, or a parser's lines for one sentence."""

ANALYSED_CHARACTERS = 1000 * SENTENCE_CHARACTERS
"""A line of a stored analysis, which repeats its sentence's text in every argument."""

WORKBOOK_BYTES = 500_000_000
"""A workbook once it is unpacked."""

WORKBOOK_CELLS = 20_000_000

SHEET_ROWS = 1_048_576
"""Excel's own limit, like the next two."""

SHEET_COLUMNS = 16_384
CELL_CHARACTERS = 32_767
