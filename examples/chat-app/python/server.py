"""The chat's server on FastAPI and the workflow's wheel."""

import asyncio
import json
import logging
import os
import sys
from collections.abc import AsyncIterator
from contextlib import aclosing
from pathlib import Path
from uuid import UUID

import uvicorn
from chat_app import Pipeline, UsageError, build_pipeline
from fastapi import FastAPI
from fastapi.responses import StreamingResponse
from fastapi.staticfiles import StaticFiles
from pydantic import Base64Bytes, BaseModel, Field
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from store import Store

PAGE = Path(__file__).parents[1] / "page"
MAX_BODY_BYTES = 10_000_000

log = logging.getLogger(__name__)


class Upload(BaseModel):
    name: str = Field(min_length=1)
    data: Base64Bytes


class Question(BaseModel):
    text: str = Field(min_length=1)
    files: list[Upload] = []


def create_app(pipeline: Pipeline[str, str], store: Store) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)

    @app.get("/conversations/{conversation}")
    def history(conversation: UUID) -> list[dict[str, str]]:
        return store.history(str(conversation))

    @app.post("/conversations/{conversation}")
    def ask(conversation: UUID, question: Question) -> StreamingResponse:
        lines = answer(pipeline, store, str(conversation), question)
        return StreamingResponse(lines, media_type="application/x-ndjson")

    app.mount("/", StaticFiles(directory=PAGE, html=True))
    return app


async def answer(
    pipeline: Pipeline[str, str], store: Store, conversation: str, question: Question
) -> AsyncIterator[str]:
    """Runs the workflow, and yields the lines that the page reads."""
    events = pipeline.astream(
        question.text,
        history=await asyncio.to_thread(store.history, conversation),
        files=[{"name": file.name, "data": file.data} for file in question.files],
        tools={"check_stock": store.find_plants},
    )
    # When the browser goes away, FastAPI cancels this loop, and leaving it cancels the run.
    async with aclosing(events):
        async for event in events:
            # The other events stay here: they show the tools' arguments.
            if event["type"] in ("text_delta", "text_reset"):
                yield line(event)
            elif event["type"] == "result":
                result = event["result"]

    if result.error is None:
        await asyncio.to_thread(store.add_turn, conversation, question.text, result.output())
        yield line({"type": "done"})
    elif result.stop_reason == "invalid_input":
        # The message names the file that was refused, and says why.
        yield line({"type": "error", "message": result.error["message"]})
    else:
        log.error("A run failed: %s", result.error["message"])
        yield line({"type": "error", "message": "There is no answer. The server's log says why."})


def line(event: object) -> str:
    return json.dumps(event) + "\n"


if __name__ == "__main__":
    pipeline = build_pipeline()
    try:
        pipeline.check_variables()
    except UsageError as error:
        sys.exit(str(error))
    app = create_app(pipeline, Store(os.environ.get("CHAT_DATABASE", "chat.db")))
    uvicorn.run(app, host="127.0.0.1", port=int(os.environ.get("PORT", "8000")))
