"""What axe-core finds on a page."""

from axe_playwright_python.sync_playwright import Axe

SERIOUS = ("serious", "critical")

# Preloading would fetch the style sheets anew. The rule on the size of targets is off unless asked for.
OPTIONS = {"resultTypes": ["violations"], "preload": False, "rules": {"target-size": {"enabled": True}}}


def serious_faults(page) -> list[str]:
    """A line for each serious or critical finding on a Playwright page, as it stands now.

    The script goes in through the debugger, which a content security policy does not bind.
    """
    axe = Axe("") if page.evaluate("'axe' in window") else Axe()  # loading it takes as long as a run
    return [
        f"{rule['id']} at {' '.join(map(str, node['target']))}: {rule['help']}. "
        f"{' '.join(node.get('failureSummary', '').split())} In: {' '.join(node['html'].split())[:200]}"
        for rule in axe.run(page, options=OPTIONS).response["violations"]
        for node in rule["nodes"]
        if node["impact"] in SERIOUS
    ]
