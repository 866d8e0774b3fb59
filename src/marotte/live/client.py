"""Talks to a running show's server."""

import http.client
from contextlib import closing
from typing import Any, BinaryIO
from urllib.parse import urlencode, urlsplit

import msgspec

from marotte.errors import MarotteError
from marotte.live.run_state import Run


def request(run: Run, method: str, route: str, body: bytes | BinaryIO | None = None, **query: object) -> Any:
    """The answer's JSON. A refusal is raised."""
    headers = {"Authorization": f"Bearer {run.token}"} if run.token else {}
    try:
        with closing(http.client.HTTPConnection(urlsplit(run.origin).netloc)) as connection:
            connection.request(method, f"{route}?{urlencode(query, errors='replace')}", body, headers)
            response = connection.getresponse()
            answer = msgspec.json.decode(response.read())
    except (OSError, http.client.HTTPException, msgspec.DecodeError) as error:
        raise MarotteError(f"{run.ticket.folder}: the show's server did not answer. Try again.") from error
    if response.status != 200:
        raise MarotteError(answer.get("error", f"The server answered {response.status}."))
    return answer
