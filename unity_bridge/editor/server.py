"""The editor's server. It answers only on loopback, under a secret path, and to its own page."""

import contextvars
import json
import secrets
import socket
import threading
from pathlib import Path
from typing import Self
from urllib.parse import urlencode

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from pyruntime.allocation import collector_paused
from pyruntime.errors import BridgeError
from unity_bridge.assets.jsontext import parse_json
from unity_bridge.assets.plugins import user_errors_located
from unity_bridge.editor import page
from unity_bridge.editor.calls import Calls, StaleError

_HOSTS = ("127.0.0.1", "localhost")
_LARGEST_REQUEST = 16 * 2**20
_PACKAGE = Path(__file__).parent.parent
_STATIC = {path.name: path for home in ("views/drawing", "editor") for path in (_PACKAGE / home / "static").glob("*")}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "connect-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class EditorServer:
    """Runs in a thread of its own, until `close` or the end of a `with` block."""

    def __init__(self, calls: Calls, port: int) -> None:
        self._calls, self._token = calls, secrets.token_urlsafe(24)
        routes = [
            Route(f"/{self._token}/", self._page),
            Route(f"/{self._token}/static/{{name}}", self._static),
            Route(f"/{self._token}/api/{{name}}", self._call, methods=["POST"]),
        ]
        self._app = Starlette(routes=routes)
        try:
            listener = socket.create_server((_HOSTS[0], port))
        except OSError as error:
            calls.workspace.close()
            raise BridgeError(f"cannot listen on port {port}: {error.strerror}", help="choose another") from None
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        query = f"?{urlencode({'asset': first})}" if (first := calls.workspace.first) else ""
        self.url = f"http://{_HOSTS[0]}:{listener.getsockname()[1]}/{self._token}/{query}"
        config = uvicorn.Config(
            self._guarded, interface="asgi3", lifespan="off", ws="none", log_config=None, timeout_graceful_shutdown=1
        )
        self._server = uvicorn.Server(config)
        # The context has the caller's scopes, with the classes declared in them.
        run = contextvars.copy_context().run
        self._thread = threading.Thread(target=run, args=(self._server.run, [listener]), daemon=True)
        self._thread.start()

    @property
    def unsaved(self) -> list[Path]:
        """The assets with unsaved work, which the next editor to open them will have."""
        return [asset.path for asset in self._calls.workspace.open_assets.values() if asset.is_unsaved]

    def wait(self) -> None:
        while self._thread.is_alive():
            self._thread.join(0.5)  # On Windows, Ctrl-C does not end an unlimited wait.

    def close(self) -> None:
        self._server.should_exit = True
        self._thread.join()
        self._calls.workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    async def _guarded(self, scope: Scope, receive: Receive, send: Send) -> None:
        """The host's name keeps out a site whose name leads here, and the origin keeps out any other page."""
        headers = Headers(scope=scope)
        host, token = headers.get("host", ""), scope["raw_path"].removeprefix(b"/").partition(b"/")[0]
        is_local = host.partition(":")[0] in _HOSTS and headers.get("origin") in (None, f"http://{host}")
        is_allowed = is_local and secrets.compare_digest(token, self._token.encode())
        refusal = PlainTextResponse("Open the address that `unity-bridge edit` printed.", 403)
        await (self._app if is_allowed else refusal)(scope, receive, send)

    async def _page(self, request: Request) -> Response:
        return HTMLResponse(page.html(), headers=_HEADERS)

    async def _static(self, request: Request) -> Response:
        if path := _STATIC.get(request.path_params["name"]):
            # Windows takes the types from its registry, where `.js` is often plain text.
            media_type = {".js": "text/javascript", ".css": "text/css"}.get(path.suffix)
            return FileResponse(path, headers=_HEADERS, media_type=media_type)
        return Response(status_code=404)

    async def _call(self, request: Request) -> Response:
        """Nothing is awaited once a call has begun, so calls take turns and need no lock."""
        if (name := request.path_params["name"]).startswith("_") or name not in vars(Calls):
            return Response(status_code=404)
        try:
            body = await _read(request)
            with collector_paused(), user_errors_located():
                answer, status = getattr(self._calls, name)(body), 200
        except StaleError as error:
            answer, status = {"error": self._worded(error), "state": error.state}, 409
        except BridgeError as error:
            answer, status = {"error": self._worded(error)}, 400
        return Response(json.dumps(answer), status, _HEADERS, "application/json")

    def _worded(self, error: BridgeError) -> dict[str, str | None]:
        return {"message": self._calls.workspace.located(error), "help": error.help}


async def _read(request: Request) -> dict[str, object]:
    if not 0 < int(request.headers.get("content-length", 0)) <= _LARGEST_REQUEST:
        raise BridgeError("the request is empty, or larger than the limit of 16 MiB")
    try:
        body = parse_json(await request.body()).data
        json.dumps(body, ensure_ascii=False, allow_nan=False).encode()  # No file can hold half a surrogate pair.
    except (ValueError, BridgeError):
        body = None
    if not isinstance(body, dict):
        raise BridgeError("the request is not a JSON object of valid text and numbers")
    return body
