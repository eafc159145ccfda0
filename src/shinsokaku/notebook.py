"""Results as coloured text in Jupyter. The markup has inline styles only, which notebooks keep."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import TYPE_CHECKING

from shinsokaku.roles import colour_of

if TYPE_CHECKING:
    from shinsokaku.results import Argument, Predicate, Sentence

_MOST_SENTENCES = 100
_Phrase = tuple[int, int, str, str]
"""Its start and end, and the markup before and after it."""


def sentences_markup(sentences: Sequence["Sentence"]) -> str:
    shown = "".join(map(sentence_markup, sentences[:_MOST_SENTENCES]))
    hidden = len(sentences) - _MOST_SENTENCES
    return f"{shown}<p>… and {hidden:,} more</p>" if hidden > 0 else shown or "<p>No sentences</p>"


def sentence_markup(sentence: "Sentence") -> str:
    """Each argument on its role's colour, and each predicate underlined."""
    style = "font-size:1.15em;line-height:2.2;margin:.3em 0"
    # Jupyter would read text between dollar signs as a formula.
    return (
        f'<p lang="ja" class="tex2jax_ignore mathjax_ignore" style="{style}">{"".join(_pieces(sentence))}</p>'
    )


def _pieces(sentence: "Sentence") -> Iterator[str]:
    """Phrases nest, so each is coloured only from where the last one inside it ends."""
    done = 0
    found = [*map(_argument, sentence.arguments), *map(_predicate, sentence.predicates)]
    for start, end, opening, closing in sorted(found, key=lambda phrase: (phrase[1], -phrase[0])):
        start = max(start, done)
        yield f"{escape(sentence.text[done:start])}{opening}{escape(sentence.text[start:end])}{closing}"
        done = end
    yield escape(sentence.text[done:])


def _predicate(predicate: "Predicate") -> _Phrase:
    note = " ".join(filter(None, (predicate.lemma, predicate.attribute)))
    opening = f'<b title="{escape(note)}" style="border-bottom:2px solid;margin:0 .15em">'
    return predicate.start, predicate.end, opening, "</b>"


def _argument(argument: "Argument") -> _Phrase:
    colour, role = colour_of(argument.role), argument.role or "?"
    lemma = argument.predicate.lemma if argument.predicate else "-"
    note = f"{argument.text} → {lemma}: {role} {argument.confidence:.0%}"
    style = f"background:{colour}38;border-bottom:2px solid {colour};padding:.2em;margin:0 .1em"
    label = f'<small style="font-size:.65em;margin-left:.4em;white-space:nowrap">{escape(role)}</small>'
    return argument.start, argument.end, f'<span title="{escape(note)}" style="{style}">', f"{label}</span>"
