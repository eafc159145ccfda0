"""How well the sentence splitter tells hard wraps from real line ends.

python benchmarks/wrapping.py ARCHIVES [--half dev] [--show]
"""

import argparse
import gzip
import re
import tarfile
from collections import defaultdict
from pathlib import Path

from shinsokaku.syntax.sentences import split
from shinsokaku.training.corpus.sources import SOURCES

DOCUMENTS = 150


def files_of(archives, source):
    with tarfile.open(next(archives.glob(f"{source}.tar.*"))) as archive:
        members = (member for member in archive if member.isfile())
        files = {member.name.removeprefix("./"): archive.extractfile(member).read() for member in members}
    return {name: content for name, content in files.items() if re.fullmatch(SOURCES[source].paths, name)}


def wrapped(paragraph, width):
    return [paragraph[start : start + width] for start in range(0, len(paragraph), width)]


def score(name, cases, show):
    """A case is a list of lines, and for each break whether it is in mid-sentence (None: either)."""
    right = total = 0
    for lines, answers in cases:
        spans = [(start, start + len(text)) for start, text in split("\n".join(lines))]
        offset = -1
        for index, answer in enumerate(answers):
            offset += len(lines[index]) + 1
            if answer is not None:
                is_right = any(start < offset < end for start, end in spans) == answer
                right, total = right + is_right, total + 1
                if show and not is_right and total - right <= 6:
                    print("     ", lines[index], "⏎", lines[index + 1][:45])
    print(f"{name:42} {right / total:7.1%} of {total:,}")


def wrap_case(paragraph, width):
    lines = wrapped(paragraph, width)
    ends = {start + len(text) for start, text in split(paragraph)}
    return lines, [None if width * count in ends else True for count in range(1, len(lines))]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archives", type=Path)
    parser.add_argument("--half", choices=["dev", "test"], default="test")
    parser.add_argument("--show", action="store_true", help="print some mistakes")
    options = parser.parse_args()

    def half(items, count=DOCUMENTS):
        return list(items)[options.half == "test" :: 2][:count]

    rows = gzip.decompress(files_of(options.archives, "wikinews")["raw/cleaned-data.tsv.gz"]).decode()
    news = [row.replace(" ", "").split("\t")[1:3] for row in half(rows.split("\n")[1:-1], 4 * DOCUMENTS)]
    documents = {}
    for source in ("chat", "kwdlc"):
        grouped = defaultdict(list)
        for place, text in SOURCES[source].sentences(files_of(options.archives, source)):
            grouped["-".join(place.split("-")[:2])].append(text)
        documents[source] = half(grouped.values(), DOCUMENTS if source == "chat" else 10 * DOCUMENTS)

    for width in (12, 20, 40):
        score(f"news wrapped at {width}: joined", [wrap_case(body, width) for body, _ in news], options.show)
        web = ["".join(lines) for lines in documents["kwdlc"][: 4 * DOCUMENTS]]
        score(f"web wrapped at {width}: joined", [wrap_case(body, width) for body in web], options.show)
    for name, width in (("a paragraph", 10_000), ("text wrapped at 40", 40)):
        cases = [([headline, *wrapped(body, width)], [False]) for body, headline in news]
        score(f"headline above {name}: kept apart", cases, options.show)
    cases = [
        (lines, [None if line[-1] in "。！？" else False for line in lines[:-1]])
        for lines in documents["chat"]
    ]
    score("chat lines with no stop: kept apart", cases, options.show)


if __name__ == "__main__":
    main()
