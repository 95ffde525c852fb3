"""What keeps the repository whole: generated files, the wheel, and the manual's examples."""

import re
import runpy
import shutil
import subprocess
import sys
import zipfile

import pytest

from questwright import analysis
from questwright.compiler import compile_text, render
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_generated_files_are_current():
    generated = runpy.run_path(str(ROOT / "tools" / "generate.py"))["generated"]()
    stale = [
        path.name for path, text in generated.items() if not path.exists() or path.read_text("utf-8") != text
    ]
    assert stale == [], "run `python tools/generate.py`"
    assert {path.name for path in (ROOT / "schemas").glob("*.json") if path not in generated} <= {
        "manifest.json",
        "record.json",
        "save.json",
        "theme.json",
        "card_style.json",
    }


def test_the_wheel_holds_every_file_of_the_package(tmp_path):
    ignored = shutil.ignore_patterns(
        ".*", "__pycache__", "*.egg-info", "build", "dist", "node_modules", "venv"
    )
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=ignored)
    packages = [
        folder
        for folder in source.iterdir()
        if (folder / "__init__.py").exists() and folder.name != "benchmarks"
    ]
    files = {
        f"questwright/{file.relative_to(source).as_posix()}"
        for folder in [*packages, source / "docs"]  # the studio shows the manual
        for file in folder.rglob("*")
        if file.is_file()
    }
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next((source / "dist").glob("*.whl"))) as wheel:
        names = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert names == files | {"questwright/__init__.py", "questwright/py.typed"}


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


# The tutorial leaves its reader a fault to mend, and has a test of its own.
EXAMPLES = [page for page in PAGES if blocks(page, "qw") and page.stem != "tutorial"]


@pytest.mark.parametrize("page", EXAMPLES, ids=lambda page: page.name)
def test_the_qw_blocks_of_a_page_make_one_sound_project(page):
    compilation = compile_text("\n".join(blocks(page, "qw")))
    assert [render(diagnostic) for diagnostic in compilation.diagnostics] == []
    assert [result for result in compilation.game().run_tests() if result.failure] == []


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_the_python_blocks_of_a_page_run(page, tmp_path):
    script = "\n".join(blocks(page, "python"))
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_all_that_analysis_exports_can_be_imported():
    assert [name for name in analysis.__all__ if getattr(analysis, name).__name__ != name] == []
