"""The editor's own sign of work under way."""

import asyncio
from itertools import count

from lsprotocol import types
from pygls.lsp.server import LanguageServer

_tokens = count(1)


class WorkSign:
    """It is shown once the editor has agreed, and nothing waits for that."""

    def __init__(self, server: LanguageServer, title: str) -> None:
        self._server, self._title, self._token = server, title, f"questwright-{next(_tokens)}"
        self._asking: asyncio.Future[None] | None = None
        self._message = ""
        self._has_begun = False

    def take_down(self) -> None:
        if self._has_begun:
            self._server.work_done_progress.end(self._token, types.WorkDoneProgressEnd())

    @property
    def is_cancelled(self) -> bool:
        return self._has_begun and self._server.work_done_progress.tokens[self._token].cancelled()

    def say(self, message: str) -> None:
        progress, window = self._server.work_done_progress, self._server.client_capabilities.window
        if self._has_begun:
            if message != self._message:
                progress.report(self._token, types.WorkDoneProgressReport(message=message))
        elif self._asking is None:
            if window and window.work_done_progress:
                params = types.WorkDoneProgressCreateParams(self._token)
                self._asking = asyncio.wrap_future(self._server.window_work_done_progress_create(params))
        elif self._asking.done() and not self._asking.exception():
            progress.begin(
                self._token, types.WorkDoneProgressBegin(self._title, cancellable=True, message=message)
            )
            self._has_begun = True
        self._message = message
