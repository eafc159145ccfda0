"""What the JSON interface takes and gives, and its OpenAPI description."""

from typing import Annotated, Any, Literal

import msgspec
from fastapi import FastAPI, Response
from msgspec import Struct
from pydantic import BaseModel, ConfigDict, Field

from shinsokaku.predicates.assistant import Advice
from shinsokaku.queries.concordance import Doubt, Hit, Order
from shinsokaku.queries.counts import Counts
from shinsokaku.queries.profiles import Profile
from shinsokaku.results import Sentence

MOST_BYTES = 5_000_000
MOST_CHARACTERS = 100_000
LONGEST_SENTENCE = 5_000
MOST_HITS = 1_000
MOST_EXPORTED = 100_000
MOST_GROUPS = 200


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Text(_Request):
    text: str = Field(max_length=MOST_CHARACTERS, examples=["太郎が8時に東京に行った。"])
    lines: bool = Field(False, description="Take each line as one sentence")


class Correction(_Request):
    text: str = Field(min_length=1, description="The sentence")
    offset: int = Field(description="The argument's `particle_start`")
    particle: str
    label: str | None = Field(description="A code of /api/info's `labels`, or null to take the label away")


class DictionaryEntry(_Request):
    entry: str = Field(min_length=1, examples=["N1(人)が N2(詩)を 暗記する => N1 learn N2 by heart"])


_Values = Annotated[list[str], Field(default_factory=list, max_length=100)]


class Conditions(_Request):
    particle: _Values
    role: _Values
    deep_case: _Values
    predicate: _Values
    head: _Values
    attribute: _Values
    where: Annotated[_Values, Field(description="Such as genre=news or year>=2000")]
    min_confidence: float | None = None
    max_confidence: float | None = None


class Search(Conditions):
    order: Order = "corpus"
    limit: int = Field(50, ge=0, le=MOST_HITS)
    offset: int = Field(0, ge=0)


class SearchFile(Conditions):
    order: Order = "corpus"
    to: Literal["csv", "tsv", "xlsx", "jsonl", "parquet", "html"] = "csv"
    lang: Literal["en", "ja"] | None = None


class Stats(Conditions):
    by: str | None = None
    of: str = "role"
    top: int = Field(20, ge=1, le=MOST_GROUPS, description="Keep only the largest groups")


class StatsFile(Stats):
    to: Literal["csv", "tsv", "xlsx", "jsonl", "parquet", "html", "png", "svg"] = "csv"
    kind: Literal["bars", "heatmap"] = "bars"
    lang: Literal["en", "ja"] | None = None


class Word(Conditions):
    word: str
    top: int = Field(10, ge=1, le=100)


class Review(Conditions):
    limit: int = Field(30, ge=1, le=MOST_HITS)


class LabelInfo(Struct):
    """A class of the model. `role` is null for NON."""

    code: str
    role: str | None
    names: dict[str, str]
    explanations: dict[str, str]
    example: str
    colour: str


class CorpusInfo(Struct):
    name: str
    sentences: int
    columns: list[str]


class Info(Struct):
    version: str
    model: str
    labels: list[LabelInfo]
    deep_cases: dict[str, str]
    corpus: CorpusInfo | None
    corrections: str
    most_characters: int
    most_bytes: int


class Analysis(Struct):
    """Offsets count Unicode code points. `corrections` has the saved label of each argument, or null."""

    sentences: list[Sentence]
    corrections: list[list[str | None]]


class Hits(Struct):
    total: int
    hits: list[Hit]


class Doubts(Struct):
    saved: int
    doubts: list[Doubt]


class Saved(Struct):
    saved: int


class Fault(Struct):
    detail: str


_REPLIES = (Info, Analysis, Hits, Counts, Profile, Doubts, Saved, Advice, Fault)
_REFERENCE = "#/components/schemas/{name}"
_encode = msgspec.json.Encoder(enc_hook=str).encode


def reply(message: Struct, status: int = 200) -> Response:
    return Response(_encode(message), status, media_type="application/json")


def answering(kind: type[Struct] | None) -> dict[int | str, dict[str, Any]]:
    """A route's responses in OpenAPI. None stands for a file."""

    def as_json(struct: type[Struct]) -> dict[str, Any]:
        return {"application/json": {"schema": {"$ref": _REFERENCE.format(name=struct.__name__)}}}

    return {
        200: {"content": as_json(kind) if kind else {"application/octet-stream": {}}},
        "4XX": {"description": "A fault in the request", "content": as_json(Fault)},
    }


def describe_replies(app: FastAPI) -> None:
    """Add the schemas that `answering` refers to, since FastAPI knows only Pydantic's."""
    _, schemas = msgspec.json.schema_components(_REPLIES, ref_template=_REFERENCE)
    app.openapi()["components"]["schemas"].update(schemas)
