"""What the tokeniser is shown of a sentence: the text without noise, in windows of bounded length."""

import re
import unicodedata
from itertools import pairwise

import numpy as np

from shinsokaku.arrays import Ints

WINDOW = 400
"""The most characters parsed as one tree. A longer sentence is cut, never truncated."""

INVISIBLE = r"\s\x00-\x1f\x7f-\x9f\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufe00-\ufe0f\ufeff\ud800-\udfff"
INVISIBLE += r"\U000e0100-\U000e01ef"
_PARTICLE = "[がをにでとへはもｶ]|か[らﾞ\u3099]|より|て\u3099"
# A remark in round brackets parts a noun from its particle: 山田(45)が. One that may hold a particle
# stays, unless it is a reading: 渋谷(しぶたに)に.
_REMARK = (
    r"(?<=[^\Wぁ-ゖ])[(（](?:(?!" + _PARTICLE + r")[^()（）]){1,40}[)）]"
    r"|(?<=[一-鿿々])[(（](?:[ぁ-ゑん][\u3099\u309a]?){1,6}[)）]"
)
_LATIN = "[0-9A-Za-z０-９Ａ-Ｚａ-ｚ]"
_MAYBE_NOISY = re.compile(f"[{INVISIBLE}(（]")
_NOISE = re.compile(f"(?<={_LATIN})[ \u3000](?={_LATIN})(?P<kept>)|[{INVISIBLE}]+|{_REMARK}")
# Places to cut, best first: after a full stop, a clause, any comma, の, and a run of kana.
_CUTS = [
    re.compile(f"(?s).*(?:{pattern})")
    for pattern in (
        "[。！？]",
        "[^にをがはでともへ][、，]",
        "[、，]",
        "の(?=[^ぁ-ゖ])",
        "[ぁ-ゖ](?=[^ぁ-ゖ])",
    )
]


def is_plain(text: str) -> bool:
    """Whether the text is its own single window."""
    return len(text) <= WINDOW and not _MAYBE_NOISY.search(text)


def without_noise(text: str) -> str:
    return _NOISE.sub(lambda noise: "" if noise.lastgroup is None else noise[0], text)


def plain_form(text: str) -> str:
    """Text as it is usually typed, whatever its width, composition and noise."""
    return unicodedata.normalize("NFKC", without_noise(text))


def windows(text: str) -> tuple[list[str], Ints]:
    """The windows of a sentence, and the offset in the sentence of each of their characters."""
    kept = np.ones(len(text), bool)
    for noise in _NOISE.finditer(text):
        kept[noise.start() : noise.end()] = noise.lastgroup is not None
    clean = without_noise(text)
    cuts = [0]
    while len(clean) - cuts[-1] > WINDOW:
        earliest, latest = cuts[-1] + WINDOW // 4, min(cuts[-1] + WINDOW, len(clean) - WINDOW // 4)
        found = (match.end() for cut in _CUTS if (match := cut.match(clean, earliest, latest)))
        cuts.append(next(found, latest))
    return [clean[start:end] for start, end in pairwise([*cuts, len(clean)])], np.flatnonzero(kept)
