"""Fill in one of the pages in `assets`."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..runtime.kernel.text import harmless


def html_page(template: str, **values: object) -> str:
    loader = PackageLoader(__package__, "assets")
    templates = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return harmless(templates.get_template(template).render(values))
