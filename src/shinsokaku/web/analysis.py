"""The routes that analyse a text or an uploaded file."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool

from shinsokaku import Analyzer, InputError
from shinsokaku.files import analyze_passages
from shinsokaku.formats.names import EXTENSIONS, extension, refuse_foreign
from shinsokaku.formats.passages import Passage
from shinsokaku.formats.reading import Reader
from shinsokaku.web import messages as m
from shinsokaku.web.corrections import Corrections
from shinsokaku.web.messages import answering, reply


def routes(analyzer: Analyzer, corrections: Corrections) -> APIRouter:
    router = APIRouter(prefix="/api", tags=["analysis"])

    def analysed(passages: list[Passage]) -> Response:
        batches = analyze_passages(passages, analyzer)
        sentences = [sentence for batch in batches for sentence in batch.sentences]
        saved = corrections.labels()
        labels = [
            [saved.get((s.text, argument.particle_start)) for argument in s.arguments] for s in sentences
        ]
        return reply(m.Analysis(sentences, labels))

    @router.post("/analyze", responses=answering(m.Analysis))
    def analyze(body: m.Text) -> Response:
        """A text's sentences, as `analyze --to jsonl` writes them."""
        return analysed(_within_limits(Reader("text", lines=body.lines).read_string(body.text)))

    file_body = {"requestBody": {"required": True, "content": {"application/octet-stream": {}}}}

    @router.post("/analyze/file", responses=answering(m.Analysis), openapi_extra=file_body)
    async def analyze_file(
        request: Request,
        name: str,
        column: str | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
        lines: bool = False,
    ) -> Response:
        """The same for the bytes of a file in any input format. Only the extension of `name` is used."""
        refuse_foreign(name)
        content = await request.body()
        if request.headers.get("content-type", "").lower().startswith("multipart/"):
            raise InputError("send the file's bytes alone, not a form: curl --data-binary @FILE")
        reader = Reader(encoding=encoding or None, column=column or None, lines=lines, sheet=sheet or None)
        return await run_in_threadpool(lambda: analysed(_uploaded(content, name, reader)))

    return router


def _uploaded(content: bytes, name: str, reader: Reader) -> list[Passage]:
    suffix = extension(name)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"upload{suffix if suffix in EXTENSIONS else ''}")
        path.write_bytes(content)
        try:
            passages = _within_limits(reader.read_file(path))
        except InputError as error:
            raise InputError(error.message, name, error.line) from None
    for passage in passages:
        passage.source = name
    return passages


def _within_limits(passages: Iterable[Passage]) -> list[Passage]:
    taken, size = [], 0
    for passage in passages:
        size += len(passage.text) or 1
        if size > m.MOST_CHARACTERS or len(passage.text) > m.LONGEST_SENTENCE:
            limits = f"{m.MOST_CHARACTERS:,} characters, and {m.LONGEST_SENTENCE:,} in one sentence"
            raise HTTPException(413, f"the page takes {limits}; for more, use: shinsokaku analyze FILE")
        taken.append(passage)
    return taken
