"""The language server's Markdown, as HTML that can hold no link, picture or tag of a writer's."""

from dataclasses import dataclass

from markdown_it import MarkdownIt

from ..projects import Project

_RENDERER = MarkdownIt("zero").enable(
    ["backticks", "emphasis", "escape", "fence", "heading", "list", "table"]
)


@dataclass(frozen=True)
class Markdown:
    text: str


def as_html(project: Project, asked: Markdown) -> str:
    return str(_RENDERER.render(asked.text))
