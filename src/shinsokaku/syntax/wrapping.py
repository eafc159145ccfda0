"""Telling a hard wrap in mid-sentence from the end of a headline, a list item, a verse or a chat message."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile

_BEHIND, _AHEAD = 3, 12
"""How many neighbouring lines are evidence."""
_NARROWEST, _WIDEST = 8, 160
"""The characters in a line of wrapped text."""
_WIDE_ENOUGH = 20
"""From this many characters, a line that reaches the margin needs no equal neighbour to count as wrapped."""

_STOP = re.compile(r"[。｡]|[ぁ-ゖ][．.](?![．.])")
_ENDS_WITH_STOP = tuple("。｡．.！？!?")
_ITEM = re.compile(
    r"[・･●○◎■□◆◇▼▽▲△★☆※→＊#＃>＞【①-⑳]|[-*+•]\s|[(（]?[0-9０-９]{1,2}(?:[)）]|[.．](?![0-9０-９]))"
    r"|\[?[0-9]{1,2}:[0-9]{2}|[^\s、。「]{1,8}(?:：|: |\t)"  # a time or a speaker's name
)
_CANNOT_START = re.compile(
    r"[、。，．」』）をんっゃゅょぁぃぅぇぉッャュョァィゥェォンー々]|[がにはのとでもへ][^ぁ-ゖー〜]"
    r"|(?:ます|ました|ません|です|でした|である|して|した|され|れた|れる|られ|ている|ていた|[たるいうだす]。)(?!がって)"
)
_CANNOT_END = re.compile(r"[、，,「『（っを]\Z")
_PARTICLE_END = re.compile(r"(?:[^ぁ-ゖ]|さん|たち)(?:[がにはのとでへも]|から|より|まで)[はもの]?\Z")
_OWN_SUBJECT = re.compile(r"[^。]*?[^ぁ-ゖ][はが]")
_SOUNDS_FINISHED = re.compile(r"(?:[^\w、，,]|[たすねよわwｗ笑]|ない|ません|ください|である|いる|する)\Z")


def wraps(lines: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Each line, and whether its paragraph runs on in the next. A piece with no line end always does."""
    lines = chain(lines, [""] * _AHEAD)
    window = deque(chain([""] * (_BEHIND + 1), islice(lines, _AHEAD)), _BEHIND + 1 + _AHEAD)
    runs_on = False
    for coming in lines:
        window.append(coming)
        line = window[_BEHIND]
        text = line.rstrip()
        if line[-1] not in "\r\n":
            runs_on = True
        elif text.endswith(_ENDS_WITH_STOP) and not runs_on and text.count("「") <= text.count("」"):
            runs_on = False
        else:
            runs_on = 0 < len(text) <= _WIDEST and _is_wrapped([line.rstrip() for line in window], runs_on)
        yield line, runs_on


def _is_wrapped(window: Sequence[str], after_wrap: bool) -> bool:
    before, line = window[:_BEHIND], window[_BEHIND]
    after = list(takewhile(bool, window[_BEHIND + 1 :]))
    if not after or len(after[0]) > _WIDEST:
        return False
    following = after[0].lstrip()
    continues = bool(_CANNOT_START.match(following))
    is_indented = _indent(after[0]) > _indent(line) and not _ITEM.match(line.lstrip())
    if (is_indented or _ITEM.match(following)) and not continues:
        return False
    # Only prose has full stops. Each line on the way to one must be able to run on.
    prose = [*before, line, *after] if after_wrap else [line, *after]
    if not any(map(_STOP.search, prose)) and not (continues and _CANNOT_END.search(line)):
        return False

    near = [*before[-1:], *after[:2]] if after_wrap else after[:2]
    is_full = len(line) >= _NARROWEST and all(_reaches(line, other) for other in near)
    has_equal = is_full and any(_is_equal(line, other) for other in near[: 1 + after_wrap])
    if continues or (_CANNOT_END.search(line) and (is_full or _stops_soon(after))):
        return True
    if _PARTICLE_END.search(line) and (
        has_equal or (_stops_soon(after) and not _OWN_SUBJECT.match(following))
    ):
        return True
    if not is_full:
        return False
    if after_wrap and has_equal:
        return True
    # A sentence that starts or ends inside a line shows that lines and sentences do not keep step.
    out_of_step = any(_STOP.search(other[:-1].rstrip("。」』）)")) for other in (line, *after[:2]))
    if _SOUNDS_FINISHED.search(line):
        return has_equal and (out_of_step or _is_block(line, after))
    return (
        len(line) >= _WIDE_ENOUGH
        or (has_equal and (out_of_step or _is_block(line, after)))
        or bool(_STOP.search(line))
    )


def _stops_soon(after: Sequence[str]) -> bool:
    """Whether a full stop follows, with only unfinished lines before it."""
    for line in after:
        if _STOP.search(line):
            return True
        if not (_CANNOT_END.search(line) or _PARTICLE_END.search(line)):
            break
    return False


def _is_block(line: str, after: Sequence[str]) -> bool:
    """Whether lines of just this length follow, up to a full stop."""
    block = list(takewhile(lambda other: not _STOP.search(other), after))
    return bool(block) and all(
        len(other) == len(line) or _columns(other) == _columns(line) for other in block
    )


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _columns(line: str) -> int:
    return len(line.encode("cp932", "replace"))  # a wide character has two bytes


def _reaches(line: str, other: str) -> bool:
    """Whether a line is as long as another, in characters or in columns, but for hanging punctuation."""
    slack = 1 + len(line) // 15
    return len(line) + slack >= len(other) or _columns(line) + 2 * slack >= _columns(other)


def _is_equal(line: str, other: str) -> bool:
    return _reaches(line, other) and _reaches(other, line)
