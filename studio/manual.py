"""The manual, for a writer who has only the studio."""

import re
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import Route

from .pages import render

_FOLDER = Path(__file__).parents[1] / "docs"


def page(request: Request) -> Response:
    file = next((one for one in _FOLDER.iterdir() if one.name == request.path_params["name"]), None)
    if not file:
        raise HTTPException(404)
    if file.suffix != ".md":
        return FileResponse(file)
    markdown = MarkdownIt("js-default")
    tokens = markdown.parse(file.read_text(encoding="utf-8"))
    for token, following in pairwise(tokens):
        if token.type == "heading_open":  # the anchors that the pages link to
            token.attrSet("id", re.sub(r"[^\w -]", "", following.content.lower()).replace(" ", "-"))
    text = markdown.renderer.render(tokens, markdown.options, {})
    return HTMLResponse(render("manual", root="../", file=file.name, heading=tokens[1].content, text=text))


ROUTES = [Route("/manual/{name}", page)]
