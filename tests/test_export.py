"""What `export` writes, and where it gets Pyodide from."""

import gzip
import json
import re
import shutil
import sys
from base64 import b64decode
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from random import Random
from threading import Thread
from zipfile import ZipFile

import grimp
import pytest
from export_support import RUNTIME, export, export_settings
from PIL import Image
from table_support import write_cellar
from tampering import tampered

from questwright import schemas
from questwright.export import downloads, sources
from questwright.export.title import offers
from questwright.runtime import SetupError
from support import ROOT, TESTS, game_of, run


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    return export_settings(tmp_path_factory)


@pytest.fixture(scope="module")
def cellar(settings, tmp_path_factory):
    project = write_cellar(tmp_path_factory.mktemp("export"))
    return export(settings, project, project.with_name("cellar.html"))


def test_the_source_shows_the_title_and_nothing_of_the_story(cellar):
    source = re.sub(r"[\w+/]{200,}", "", cellar.read_text("utf-8"))
    assert "<title>Cellar &lt;img" in source
    for secret in ("Down we go", "spoons", "herons", "Camphor", "Hidden crown", "crown.png", "salt,"):
        assert secret not in source


def test_it_carries_the_licences(cellar):
    source = cellar.read_text("utf-8")
    for words in ("Mozilla Public License Version 2.0", f"Pyodide {downloads.VERSION}", "Jinja2", "Python 3"):
        assert words in source


def parcels_in(page):
    found = re.findall(
        r'<script type="text/plain" data-name="([^"]*)"([^>]*)>([^<]*)', page.read_text("utf-8")
    )
    return {
        name: (gzip.decompress if "compressed" in about else bytes)(b64decode(text))
        for name, about, text in found
    }


def test_it_holds_neither_the_tests_nor_the_folder_that_it_was_made_in(settings, tmp_path):
    project = shutil.copytree(ROOT / "missions" / "night_post", tmp_path / "my secret folder")
    game = parcels_in(export(settings, project, tmp_path / "game.html"))["game en"].decode()
    assert "my secret folder" not in game
    assert not [one for one in json.loads(game)["bundle"]["declarations"] if "test" in one]


def pictures_in(page):
    return sorted(data for name, data in parcels_in(page).items() if name.startswith("/picture/"))


def test_a_bundle_brings_its_pictures(settings, cellar, tmp_path):
    assert run("compile", cellar.with_name("cellar"), "-o", tmp_path / "cellar.json").exit_code == 0
    pictures = pictures_in(export(settings, tmp_path / "cellar.json", tmp_path / "game.html"))
    assert len(pictures) == 2
    assert pictures == pictures_in(cellar)


def test_a_site_with_many_pictures_stays_under_a_thousand_files(settings, tmp_path):
    project = write_cellar(tmp_path)
    for number in range(1_010):
        Image.new("RGB", (2, 2), (number % 256, number // 256, 0)).save(project / f"{number}.png")
    items = (f'item coin{number}:\n  picture: "{number}.png"\n' for number in range(1_010))
    (project / "coins.qw").write_text("\n".join(items))
    with ZipFile(export(settings, project, tmp_path / "site.zip")) as site:
        names, page = site.namelist(), site.read("index.html").decode()
    assert 900 < len(names) < 1_000
    assert set(re.findall(r'data-file="([^"]*)"', page)) == set(names) - {"index.html"}
    assert page.count('data-name="/picture/') == 1_012


def test_the_prologue_introduces_nobody_who_may_be_left_out():
    (offer,) = offers(game_of(ROOT / "missions" / "salt_archive"))
    prologue = " ".join(event.text for event in offer.prologue)
    assert "Hallenbruck" in prologue
    assert not [host.label for host in offer.cast if host.label in prologue]


def test_play_imports_no_library_that_an_export_lacks():
    never_reached_in_a_page = {
        ("themes.colours", "PIL"),  # a page's bundle has no theme
        ("themes.theme", "ruamel"),
        ("table.pages", "babel"),  # the frame is made beforehand
        ("table.rendering", "segno"),  # there are no links
        ("runtime.saves.claiming", "filelock"),  # nor other programs
        ("schemas", "jsonschema"),  # fastjsonschema stands in
        ("schemas", "jsonschema_rs"),
    }
    graph = grimp.build_graph(
        "questwright", include_external_packages=True, exclude_type_checking_imports=True, cache_dir=None
    )
    at_hand = {"questwright", "numpy", *sources.LIBRARIES, *sys.stdlib_module_names}
    assert never_reached_in_a_page == {
        (module.removeprefix("questwright."), imported)
        for module in sources.imported_in_play(set())
        for imported in graph.find_modules_directly_imported_by(module)
        if imported.partition(".")[0] not in at_hand
    }


def test_a_file_that_is_no_export_is_left_alone(tmp_path):
    (page := tmp_path / "index.html").write_text("<h1>My home page</h1>")
    assert run("export", "tutorial", "-o", page).exit_code != 0
    assert page.read_text() == "<h1>My home page</h1>"
    assert ".html" in run("export", "tutorial", "-o", tmp_path / "game.pdf").output


@pytest.fixture
def makers(settings, tmp_path, monkeypatch):
    """In place of Pyodide's distribution: a folder on loopback, and what it was asked for."""
    folder, asked = shutil.copytree(RUNTIME, tmp_path / "makers"), []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setattr(downloads, "DISTRIBUTION", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield folder, asked
        server.shutdown()


def test_pyodide_is_fetched_once(makers, tmp_path):
    _, asked = makers
    assert downloads.pyodide(tmp_path / "cache", None) == downloads.pyodide(tmp_path / "cache", None)
    assert sorted(asked) == sorted(f"/{name}" for name in downloads.HASHES)


def test_a_runtime_that_was_given_once_is_not_fetched(makers, tmp_path):
    folder, asked = makers
    assert downloads.pyodide(tmp_path / "cache", folder) == downloads.pyodide(tmp_path / "cache", None)
    assert asked == []


@pytest.mark.parametrize("is_given", [False, True], ids=["fetched", "given"])
@pytest.mark.parametrize("harm", ["changed", "missing"])
def test_another_pyodide_is_refused_with_the_way_to_get_the_right_one(harm, is_given, makers, tmp_path):
    folder, _ = makers
    (folder / "pyodide.mjs").unlink()
    if harm == "changed":
        (folder / "pyodide.mjs").write_text("alert(1)")
    with pytest.raises(SetupError, match=f"npm install pyodide@{downloads.VERSION}.*--runtime"):
        downloads.pyodide(tmp_path / "cache", folder if is_given else None)
    assert not list(tmp_path.glob("cache/*/pyodide.mjs"))


def test_the_tests_take_the_version_that_is_pinned():
    for file in (TESTS / "package.json", ROOT / "benchmarks" / "package.json"):
        assert f'"pyodide": "{downloads.VERSION}"' in file.read_text()


def test_a_browser_refuses_the_saves_that_the_terminal_does():
    saves = [file.read_text("utf-8") for file in sorted((TESTS / "format_1").glob("*.save.json"))]
    verdicts = []
    for seed in range(60):
        rng = Random(seed)
        save = tampered(rng.choice(saves), rng, rng.choice(saves))
        verdicts.append(schemas.first_violation("save", save) is None)
        assert verdicts[-1] == (schemas.first_violation_in_pure_python("save", save) is None), seed
    assert set(verdicts) == {True, False}
