"""The studio's templates."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")), autoescape=True, undefined=StrictUndefined
)


def render(name: str, **values: object) -> str:
    page = _TEMPLATES.get_template(f"{name}.html").render(values)
    return page.encode(errors="replace").decode()  # a folder's name need not be Unicode
