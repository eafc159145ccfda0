"""The app: its page, and its routes for the dictionary, the corpus and review."""

import functools
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, FastAPI, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError

from shinsokaku import Analyzer, InputError, ShinsokakuError, __version__
from shinsokaku.predicates.assistant import Advice, Assistant
from shinsokaku.predicates.notation import NotationError
from shinsokaku.queries import Corpus
from shinsokaku.queries.concordance import Doubt
from shinsokaku.queries.counts import Counts
from shinsokaku.queries.profiles import Profile
from shinsokaku.roles import BY_CODE, DEEP_CASES, GUIDES, NON, Label, colour_of
from shinsokaku.web import analysis
from shinsokaku.web import messages as m
from shinsokaku.web.corrections import TEACHABLE, Corrections
from shinsokaku.web.guard import Guard
from shinsokaku.web.messages import answering, reply

_STATIC = Path(__file__).with_name("static")
_MEDIA = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_drawing = threading.Lock()
"""Matplotlib's settings are the whole process's."""


def create_app(
    analyzer: Analyzer, corrections: Corrections, corpus: Corpus | None = None, name: str = ""
) -> FastAPI:
    """The page and the interface. `name` is what the page calls the corpus."""
    app = FastAPI(
        title="Shinsokaku",
        version=__version__,
        summary="Deep cases and predicate attributes for Japanese text",
        docs_url=None,  # both viewers load their scripts from elsewhere
        redoc_url=None,
        max_body_size=m.MOST_BYTES,
        exception_handlers={
            ShinsokakuError: _on_fault,
            OSError: _on_fault,
            RequestValidationError: _on_invalid,
        },
    )
    app.add_middleware(Guard)
    files = {
        file.name: (file.read_bytes(), _MEDIA[file.suffix])
        for file in _STATIC.iterdir()
        if file.suffix in _MEDIA
    }

    def loaded() -> Corpus:
        if corpus is None:
            raise HTTPException(409, "no corpus is loaded; start with: shinsokaku serve ANALYSED")
        return corpus

    @app.get("/api/info", responses=answering(m.Info))
    def info() -> Response:
        """The model's labels with their explanations, the loaded corpus, and the limits."""
        return reply(
            m.Info(
                version=__version__,
                model=analyzer.model.name,
                labels=list(map(_described, analyzer.model.labels)),
                deep_cases=DEEP_CASES,
                corpus=None if corpus is None else m.CorpusInfo(name, len(corpus), corpus.columns),
                corrections=str(corrections.path),
                most_characters=m.MOST_CHARACTERS,
                most_bytes=m.MOST_BYTES,
            )
        )

    app.include_router(analysis.routes(analyzer, corrections))
    app.include_router(_dictionary())
    app.include_router(_queries(loaded))
    app.include_router(_review(analyzer, corrections, loaded))

    @app.get("/", include_in_schema=False)
    @app.get("/static/{file}", include_in_schema=False)
    async def static(file: str = "index.html") -> Response:
        if file not in files:
            raise HTTPException(404)
        content, media_type = files[file]
        return Response(content, media_type=media_type)

    m.describe_replies(app)
    return app


def _dictionary() -> APIRouter:
    router = APIRouter(prefix="/api", tags=["dictionary"])
    assistant, suggesting = functools.cache(Assistant), threading.Lock()

    @router.post("/suggest", responses=answering(Advice))
    def suggest(body: m.DictionaryEntry) -> Response:
        """The five likeliest attributes of a valency-dictionary entry, and those that a rule excludes."""
        try:
            with suggesting:
                return reply(assistant().suggest(body.entry))
        except NotationError as error:  # its caret needs a terminal
            raise InputError(
                f"{error.message}: {error.text[: error.offset]}▶{error.text[error.offset :]}"
            ) from None

    return router


def _queries(loaded: Callable[[], Corpus]) -> APIRouter:
    router = APIRouter(prefix="/api", tags=["corpus"])

    @router.get("/search", responses=answering(m.Hits))
    def search(query: Annotated[m.Search, Query()]) -> Response:
        """A page of a concordance."""
        found = loaded().search(**dict(query))
        return reply(m.Hits(found.total, list(found)))

    @router.get("/search/file", responses=answering(None), response_class=Response)
    def search_file(query: Annotated[m.SearchFile, Query()]) -> Response:
        """The whole concordance as a file."""
        found = loaded().search(**query.model_dump(exclude={"to", "lang"}))
        if found.total > m.MOST_EXPORTED:
            raise InputError(
                f"for more than {m.MOST_EXPORTED:,} hits, use: shinsokaku search ANALYSED -o OUT"
            )
        return _download(f"search.{query.to}", lambda path: found.write(path, None, query.lang))

    @router.get("/stats", responses=answering(Counts))
    def stats(query: Annotated[m.Stats, Query()]) -> Response:
        """Counts, shares, intervals and residuals of one column in the groups of another."""
        return reply(loaded().stats(**dict(query)))

    @router.get("/stats/file", responses=answering(None), response_class=Response)
    def stats_file(query: Annotated[m.StatsFile, Query()]) -> Response:
        """The same as a table or, with the extra `charts`, as a picture."""
        counts = loaded().stats(**query.model_dump(exclude={"to", "lang", "kind"}))
        if query.to not in ("png", "svg"):
            return _download(f"stats.{query.to}", lambda path: counts.write(path, None, query.lang))
        with _drawing:
            return _download(f"stats.{query.to}", lambda path: counts.chart(path, query.kind, query.lang))

    @router.get("/profile", responses=answering(Profile))
    def profile(query: Annotated[m.Word, Query()]) -> Response:
        """A predicate's frames and slots, and the slots that a noun fills."""
        return reply(loaded().profile(**dict(query)))

    return router


def _review(analyzer: Analyzer, corrections: Corrections, loaded: Callable[[], Corpus]) -> APIRouter:
    router = APIRouter(prefix="/api", tags=["review"])
    classes = [label.code for label in analyzer.model.labels]

    @router.get("/review", responses=answering(m.Doubts))
    def review(query: Annotated[m.Review, Query()]) -> Response:
        """The corpus's least sure arguments that have no saved label yet, each once."""
        saved = corrections.labels()
        waiting: dict[tuple[str, int], Doubt] = {}
        offset, size = 0, query.limit + len(saved)
        while len(waiting) < query.limit:
            found = loaded().doubts(size, offset, **query.model_dump(exclude={"limit"}))
            for doubt in found:
                if (place := (doubt.sentence, doubt.particle_start)) not in saved and TEACHABLE.fullmatch(
                    doubt.particle
                ):
                    waiting.setdefault(place, doubt)
            offset, size = offset + size, 8 * size
            if offset >= found.total:
                break
        return reply(m.Doubts(len(saved), list(waiting.values())[: query.limit]))

    @router.put("/corrections", responses=answering(m.Saved))
    def correct(body: m.Correction) -> Response:
        """Save one particle's label. It is on the disk when the answer comes."""
        return reply(m.Saved(corrections.set(body.text, body.offset, body.particle, body.label, classes)))

    return router


def _described(label: Label) -> m.LabelInfo:
    if label.code == NON:
        names = {"en": "no case", "ja": "格でない"}
    else:
        names = {"en": label.role or label.code, "ja": label.japanese or label.role or label.code}
    if BY_CODE.get(label.code) != label:
        return m.LabelInfo(label.code, label.role, names, {}, "", colour_of(label.role))
    guide = GUIDES[label.code]
    explanations = {"en": guide.english, "ja": guide.japanese}
    return m.LabelInfo(label.code, label.role, names, explanations, guide.example, guide.colour)


def _download(name: str, write: Callable[[Path], None]) -> Response:
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, name))
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(path.read_bytes(), headers=headers, media_type="application/octet-stream")


async def _on_fault(_: Request, error: Exception) -> Response:
    return reply(m.Fault(str(error)), 500 if isinstance(error, OSError) else 400)


async def _on_invalid(_: Request, error: Any) -> Response:
    """One line, and without the input, which FastAPI would send back whole."""
    if isinstance(error.body, bytes):  # it was not parsed, for want of this header
        return reply(m.Fault("body: send JSON, with the header Content-Type: application/json"), 422)
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"])).encode("utf-8", "replace").decode()
    return reply(m.Fault(f"{place}: {first['msg']}"), 422)
