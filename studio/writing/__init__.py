"""What the editor in the page needs."""

from starlette.routing import BaseRoute, Route, WebSocketRoute

from ..calls import call
from .markup import Markdown, as_html
from .media import take_in
from .relay import relay

ROUTES: list[BaseRoute] = [
    WebSocketRoute("/lsp", relay),
    call("/html", Markdown, as_html),
    Route("/media", take_in, methods=["POST"]),
]
