"""`questwright explain`."""

import re
from textwrap import indent

import click

from ..output import Output, paint, with_output


@click.command()
@click.argument("code", required=False)
@with_output
def command(output: Output, code: str | None) -> None:
    """Explain an error or a warning, with an example. Without CODE, list them all."""
    from ...compiler.explaining import explanations
    from ...runtime import SetupError
    from ...runtime.kernel.text import did_you_mean

    pages = explanations()
    if code is None:
        output.data(codes={name: page.title for name, page in pages.items()})
        for name, page in pages.items():
            output.say(f"{paint(name.ljust(max(map(len, pages))), 'note')}  {page.title}")
        return
    code = re.sub(r".*\[(.*)\].*", r"\1", code).strip().lower()  # as pasted: `error[unknown-name]:`
    if code not in pages:
        hint = did_you_mean(code, pages) or " `questwright explain` lists them."
        raise SetupError(f"No error or warning has the code `{code}`.{hint}")
    title, text = pages[code]
    output.data(code=code, title=title, explanation=text)
    output.say(f"{paint(code, 'note')}: {title}\n\n{_for_a_terminal(text)}")


def _for_a_terminal(markdown: str) -> str:
    text = re.sub(r"(?ms)^```.*?\n(.*?)\n```$", lambda block: indent(block[1], "    "), markdown)
    return re.sub(
        r"(?m)^## (.*)", lambda head: paint(f"{head[1]}:", "error" if head[1] == "Wrong" else "success"), text
    )
