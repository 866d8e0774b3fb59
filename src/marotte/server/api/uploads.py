"""A request's body, as a file."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.requests import Request

from marotte.document.names import file_name
from marotte.errors import MarotteError
from marotte.partials import scratch_folder

MAX_UPLOAD_BYTES = 2_000_000_000


@asynccontextmanager
async def uploaded(request: Request, name: str) -> AsyncIterator[Path]:
    """Yields the body as a temporary file. A MarotteError in the block gets `name` in place of its path."""
    with scratch_folder() as scratch:
        path = scratch / file_name(name)
        with path.open("wb") as file:
            async for chunk in request.stream():
                if max(file.tell(), int(request.headers.get("content-length", 0))) > MAX_UPLOAD_BYTES:
                    raise MarotteError(f"{name}: the file is larger than {MAX_UPLOAD_BYTES // 10**9} GB.")
                file.write(chunk)
        try:
            yield path
        except MarotteError as error:
            raise MarotteError(str(error).replace(str(path), name)) from None
