"""Results as coloured text in Jupyter. The markup has inline styles only, which notebooks keep."""

from collections.abc import Iterator, Sequence
from html import escape

from shinsokaku.results import Argument, Predicate, Sentence
from shinsokaku.roles import colour_of

_MOST_SENTENCES = 100


def sentences_markup(sentences: Sequence[Sentence]) -> str:
    shown = "".join(map(sentence_markup, sentences[:_MOST_SENTENCES]))
    hidden = len(sentences) - _MOST_SENTENCES
    return f"{shown}<p>… and {hidden:,} more</p>" if hidden > 0 else shown or "<p>No sentences</p>"


def sentence_markup(sentence: Sentence) -> str:
    """Each argument on its role's colour, and each predicate underlined."""
    style = "font-size:1.15em;line-height:2.2;margin:.3em 0"
    # Jupyter would read text between dollar signs as a formula.
    return (
        f'<p lang="ja" class="tex2jax_ignore mathjax_ignore" style="{style}">{"".join(_pieces(sentence))}</p>'
    )


def _pieces(sentence: Sentence) -> Iterator[str]:
    """Phrases nest, so each is coloured only from where the last one inside it ends."""
    done = 0
    found: list[Argument | Predicate] = [*sentence.arguments, *sentence.predicates]
    for phrase in sorted(found, key=lambda phrase: (phrase.end, -phrase.start)):
        start = max(phrase.start, done)
        yield escape(sentence.text[done:start])
        text, done = escape(sentence.text[start : phrase.end]), phrase.end
        if isinstance(phrase, Predicate):
            note = " ".join(filter(None, (phrase.lemma, phrase.attribute)))
            yield f'<b title="{escape(note)}" style="border-bottom:2px solid;margin:0 .15em">{text}</b>'
        else:
            colour, role = colour_of(phrase.role), phrase.role or "?"
            lemma = phrase.predicate.lemma if phrase.predicate else "-"
            note = f"{phrase.text} → {lemma}: {role} {phrase.confidence:.0%}"
            style = f"background:{colour}38;border-bottom:2px solid {colour};padding:.2em;margin:0 .1em"
            label = (
                f'<small style="font-size:.65em;margin-left:.4em;white-space:nowrap">{escape(role)}</small>'
            )
            yield f'<span title="{escape(note)}" style="{style}">{text}{label}</span>'
    yield escape(sentence.text[done:])
