"""Telling a hard wrap in mid-sentence from the end of a headline, a list item, a verse or a chat message."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile

_AHEAD = 12
"""How many following lines are evidence."""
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
    r"[、。，．」』）をっゃゅょぁぃぅぇぉッャュョァィゥェォンー々]|[がにはのとてでもへ](?![ぁ-ゖー])\w"
    r"|(?:ます|まし[たて]|ません|でした|である|して|した(?!がって)|され|れた|れる|られ|てい[るたま]|です。|[たるいうだす]。)"
)
_FRESH_START = re.compile(
    r"はい|いえ|いや|ええ|うん|そう|なるほど|確かに|たしかに|ですね|ですよね|ありがと|[あえおへ][ー、っ]"
)
_CANNOT_END = re.compile(r"[、，,「『（っを]\Z")
_CUT_ENDING = re.compile("[一-鿿][ぁ-ゖ]{1,4}。")
_PARTICLE_END = re.compile(r"(?:[^ぁ-ゖ]|さん|たち)(?:[がにはのとでへも]|から|より|まで)[はもの]?\Z")
_TOPIC_OR_OBJECT = re.compile("[^ぁ-ゖ]は|を")
_OWN_SUBJECT = re.compile(r"[^。]*?[^ぁ-ゖ][はが]")
_SOUNDS_FINISHED = re.compile(
    r"(?:[^\w、，,]|[たすねよわwｗ笑]|ない|ません|ください|である|いる|する|[すうの]か|か[なも]|けど|[すた]が|[ぁ-ゖ]から|ので)"
    r"[ーぁえぇ]?\Z"
)


def wraps(lines: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Each line, and whether its paragraph runs on in the next. A piece with no line end always does."""
    lines = chain(lines, [""] * _AHEAD)
    window = deque(chain(["", ""], islice(lines, _AHEAD)), 2 + _AHEAD)
    runs_on = False
    for coming in lines:
        window.append(coming)
        line = window[1]
        text = line.rstrip()
        if line[-1] not in "\r\n":
            runs_on = True
        elif text.endswith(_ENDS_WITH_STOP) and not runs_on and text.count("「") <= text.count("」"):
            runs_on = False
        else:
            runs_on = 0 < len(text) <= _WIDEST and _is_wrapped([line.rstrip() for line in window], runs_on)
        yield line, runs_on


def _is_wrapped(window: Sequence[str], after_wrap: bool) -> bool:
    """Whether the window's second line runs on. `after_wrap` says that its first did."""
    previous, line = window[:2]
    after = list(takewhile(bool, window[2:]))
    if not after or len(after[0]) > _WIDEST:
        return False
    following = after[0].lstrip()
    continues = bool(_CANNOT_START.match(following))
    is_prose = any(
        map(_STOP.search, (line, *after))
    )  # headlines, lists, verse and chat seldom have full stops
    if continues and (is_prose or after_wrap or _CANNOT_END.search(line) or _PARTICLE_END.search(line)):
        return True
    is_item = bool(_ITEM.match(line.lstrip()))
    if not (is_prose or after_wrap) or (_indent(after[0]) > _indent(line) and not is_item):
        return False

    # The lines of a wrapped paragraph all end at one margin, but for the last.
    keeps_margin = after_wrap and _is_equal(line, previous)
    meets_margin = _is_equal(line, after[0]) and not _is_odd_one(line, after)
    if _ITEM.match(following) and (is_item or not (keeps_margin or meets_margin)):
        return False
    if keeps_margin or (meets_margin and _is_out_of_step(line, after)):
        return True

    # With no margin to go by, the words at the break decide.
    if _FRESH_START.match(following):
        return False
    if _CUT_ENDING.match(line[-1] + following):
        return True
    if _CANNOT_END.search(line):
        return meets_margin or _stops_soon(after) or _is_long(line, after)
    if _PARTICLE_END.search(line) and _stops_soon(after) and not _OWN_SUBJECT.match(following):
        return True
    if _STOP.search(line):
        return _is_long(line, after, _NARROWEST)
    if _SOUNDS_FINISHED.search(line):
        return False
    awaits_predicate = _TOPIC_OR_OBJECT.search(line) and not _OWN_SUBJECT.match(following)
    least = _NARROWEST if awaits_predicate else _WIDE_ENOUGH
    return _is_long(line, after, least) and (meets_margin or _stops_soon(after))


def _is_long(line: str, after: Sequence[str], least: int = _WIDE_ENOUGH) -> bool:
    return len(line) >= least and _reaches(line, after[0]) and not _is_odd_one(line, after)


def _is_odd_one(line: str, after: Sequence[str]) -> bool:
    """Whether the next lines have an exact margin that this one misses, as a heading does."""
    if len(after) < 2 or not _is_same(after[0], after[1]) or _is_same(line, after[0]):
        return False
    hangs = after[1][-1] in "、。，．」』）" or line[-1] in "、。，．」』）"
    return not hangs and len(line.lstrip()) != len(after[0])


def _is_out_of_step(line: str, after: Sequence[str]) -> bool:
    """Whether a sentence ends inside a line here, or lines of just this length run up to a full stop."""
    if any(_STOP.search(other.rstrip("。．.」』）)")) for other in (line, *after[:2])):
        return True
    block = list(takewhile(lambda other: not _STOP.search(other), after))
    is_verse = all(map(_SOUNDS_FINISHED.search, (line, *block)))
    return bool(block) and not is_verse and all(_is_same(line, other) for other in block)


def _stops_soon(after: Sequence[str]) -> bool:
    """Whether a full stop follows, with only unfinished lines before it."""
    for line in after:
        if _STOP.search(line):
            return True
        if not (_CANNOT_END.search(line) or _PARTICLE_END.search(line)):
            break
    return False


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _columns(line: str) -> int:
    return len(line.encode("cp932", "replace"))  # a wide character has two bytes


def _reaches(line: str, other: str) -> bool:
    """Whether a line is as long as another, in characters or in columns, but for hanging punctuation."""
    slack = 1 + len(line) // 15
    return len(line) + slack >= len(other) or _columns(line) + 2 * slack >= _columns(other)


def _is_equal(line: str, other: str) -> bool:
    return len(line) >= _NARROWEST and _reaches(line, other) and _reaches(other, line)


def _is_same(line: str, other: str) -> bool:
    return len(line) == len(other) or abs(_columns(line) - _columns(other)) <= 1
