"""Run a project's tests, and report on them."""

from textwrap import indent

from ....runtime.kernel.text import harmless
from ...content import load_game
from ...output import FAULT, Output, paint
from ...paths import locate, root_of


def run_tests(output: Output, path: str) -> None:
    output.data(passed=0, failed=0)
    results = load_game(output, path).run_tests()
    failures = [result for result in results if result.failure]
    root = root_of(locate(path))
    for title, place, failure in results:
        output.say(f"{paint('FAIL', 'error') if failure else paint('ok  ', 'success')}  {harmless(title)}")
        if failure:
            output.say(indent(harmless(f"{root / place.file}:{place.line}: {failure}"), " " * 6))
    passed, failed = len(results) - len(failures), len(failures)
    output.say(f"\n{passed} passed, {failed} failed" if results else "There are no `test` blocks.")
    output.data(
        passed=passed,
        failed=failed,
        failures=[
            {"test": title, **place._asdict(), "message": failure} for title, place, failure in failures
        ],
    )
    output.status = FAULT if failures else 0
