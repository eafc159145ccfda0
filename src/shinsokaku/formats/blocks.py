"""What the output of all parsers has in common: a block of lines and a tree for each sentence."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise

from shinsokaku.errors import InputError
from shinsokaku.formats.limits import RECORD_CHARACTERS
from shinsokaku.syntax.trees import Tree


def blocks(lines: Iterable[str], is_last: Callable[[str, str], bool]) -> Iterator[tuple[int, list[str]]]:
    """The number of each block's first line, and its lines. `is_last` sees a line and the next."""
    block: list[str] = []
    first, size = 1, 0
    for line, following in pairwise(chain(lines, [""])):
        block.append(line)
        if (size := size + len(line)) > RECORD_CHARACTERS:
            message = f"the sentence's lines pass the limit of {RECORD_CHARACTERS:,} characters"
            raise InputError(message, None, first)
        if is_last(line, following) and any(map(str.strip, block)):
            yield first, block
            block, first, size = [], first + len(block), 0
    if block:
        yield first, block


def checked_tree(starts: Sequence[int], heads: Sequence[int], line: int) -> Tree | None:
    if not all(-1 <= head < len(heads) for head in heads):
        raise InputError("a head in this sentence points outside it", None, line)
    return Tree(starts, heads) if starts else None
