"""What the editor in the page needs."""

from starlette.routing import BaseRoute

ROUTES: list[BaseRoute] = []
