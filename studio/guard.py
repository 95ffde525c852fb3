"""What stands before every page and socket.

The key is the first part of each path. A cookie would also go to every other server on this computer.
"""

import hmac

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

# For each response that does not set its own. CodeMirror writes its styles into the page.
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; frame-src 'self' http://127.0.0.1:*; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'",
    "Cache-Control": "no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, key: str, port: int, refusal: str) -> None:
        self._app, self._key, self._refusal = app, key.encode(), refusal
        self._hosts = [f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answerer = self._app if scope["type"] == "lifespan" else self._answerer(scope)
        await answerer(scope, receive, send_with_headers)

    def _answerer(self, scope: Scope) -> ASGIApp:
        headers = Headers(scope=scope)
        host, key = headers.get("host", ""), scope["path"].removeprefix("/").partition("/")[0]
        is_own = host in self._hosts and headers.get("origin", f"http://{host}") == f"http://{host}"
        if is_own and hmac.compare_digest(key.encode(errors="replace"), self._key):
            return self._app
        if scope["type"] == "websocket":
            return WebSocketClose()
        # By this a page knows its lost server again, before it shows the key to whatever has the port.
        sign = hmac.new(self._key, f"{host} {headers.get('studio-challenge')}".encode(), "sha256").hexdigest()
        return HTMLResponse(self._refusal, 403, {"Studio-Sign": sign} if is_own else {})
