"""Results on their way from one process to another."""

from typing import Any

import msgspec
from msgspec.structs import replace

from shinsokaku.results import Argument, Predicate, Sentence

_decode = msgspec.msgpack.Decoder(list[tuple[tuple[Argument, ...], tuple[Predicate, ...]]]).decode


class Packed(list[Sentence]):
    """Sentences that pickle quickly: all but the user's own values go as MessagePack."""

    def __reduce__(self) -> tuple[Any, ...]:
        try:
            found = msgspec.msgpack.encode([(sentence.arguments, sentence.predicates) for sentence in self])
        except UnicodeEncodeError:  # a lone surrogate
            return list, (list(self),)
        return _unpacked, ([replace(sentence, arguments=(), predicates=()) for sentence in self], found)


def _unpacked(bare: list[Sentence], found: bytes) -> list[Sentence]:
    return [
        replace(sentence, arguments=arguments, predicates=predicates)
        for sentence, (arguments, predicates) in zip(bare, _decode(found), strict=True)
    ]
