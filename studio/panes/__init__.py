"""What is shown beside the text."""

from starlette.routing import BaseRoute

ROUTES: list[BaseRoute] = []
