"""An edit to prose proves nothing again, and what comes from the cache is what the prover itself gives."""

import json
import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from mishaps import Workers
from oracle.writing import small_mission

from questwright import analysis
from questwright.analysis import proving
from questwright.analysis.background import cache
from questwright.analysis.background.messages import Reached, Request, Unreached
from questwright.analysis.background.processes import SPARE
from questwright.analysis.background.skeleton import Skeleton
from questwright.compiler import compile_text
from questwright.runtime import Game
from questwright.runtime.caching import VARIABLE
from support import EXAMPLES, RULE_FILES, SHIPPED, TESTS, compiled, run

FAULTS = (TESTS / "background" / "faults.qw").read_text(encoding="utf-8")
WORDS = ["fog", "a rope", 'the \\"old\\" one', "Tür", "line 3", "main.qw:7", "a \\\\ b"]
TITLED = re.compile(r'^((?:mission|host|ending|location|item|counter|  card) \w+)(?: ".*")?(:?)$')
PROSE = re.compile(r'^( *)(?:> [^{]*|(may|choose|ask|always .*?|possibly .*?) "[^{]*?")(:.*| .*|)$')


@pytest.fixture(scope="module")
def workers(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder := tmp_path_factory.mktemp("workers"))
        SPARE.keep(None)
        yield Workers(folder)
        SPARE.keep(None)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(VARIABLE, str(tmp_path / "cache"))
    return tmp_path / "cache"


def reworded(text, rng):
    """Other titles, prose, offers, comments and blank lines. Offers that read alike still do."""
    lines, word = ["# " + rng.choice(WORDS)], rng.choice(WORDS)
    for line in text.splitlines():
        if title := TITLED.match(line):
            line = title[1] + rng.choice(["", f' "{rng.choice(WORDS)}"']) + title[2]
            if title[1].startswith("  card") and title[2]:
                line += rng.choice(["", "\n    > Look, {you}.\n", "\n    > *One*\n    > line more.\n"])
        elif prose := PROSE.match(line):
            line = line.replace('"', f'"{word} ', 1) if prose[2] else rng.choice([f"{line} More.", line])
        lines += [line] if "{" in line else [line, *rng.choice([[], [], [""], ["", "# why", ""]])]
    return "\n".join([*lines, ""])


def rules_of(text):
    return Skeleton(compile_text(text).game().bundle).text


CASES = {
    "every fault": FAULTS,
    **{
        name: (TESTS / "proofs" / f"{name}.qw").read_text(encoding="utf-8")
        for name in (
            "cellar_without_its_key",
            "guess_stops_play",
            "prompt_by_zero",
            "goal_divides_in_a_score",
        )
    },
}


def check_cached_equals_cold(text, seed, workers):
    first = analysis.prove(compile_text(text).game())
    begun = workers.that_have("begun")
    game = compile_text(reworded(text, random.Random(seed))).game()
    cached = analysis.prove(game)
    assert workers.that_have("begun") == begun
    assert cached == proving.prove(game)
    return first, cached


@pytest.mark.parametrize("case", CASES)
def test_after_an_edit_to_prose_the_cache_gives_what_the_prover_would(case, workers):
    first, cached = check_cached_equals_cold(CASES[case], case, workers)
    assert first.findings != cached.findings, "its faults have moved"


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_so_it_does_for_a_generated_mission(seed, workers):
    check_cached_equals_cold(small_mission(seed), seed, workers)


@pytest.mark.parametrize("seed", range(30))
def test_no_edit_to_prose_changes_the_rules(seed):
    text = small_mission(seed) if seed % 2 else FAULTS
    assert rules_of(reworded(text, random.Random(seed))) == rules_of(text)


def test_a_pasted_test_does_not_change_them():
    assert rules_of(f'test "A":\n  start crossing\n{FAULTS}') == rules_of(FAULTS)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('"Drop an oar"', '"Drop the oar"'),
        ("{4 / oars}", "{4 + oars}"),
        ("{4 / oars}", "{5 / oars}"),
        ("It rocks, with {oars}", "It rocks, with {1 % oars}"),
        ('"A ferry":\n', '"A ferry":\n    set told\n'),
        ("start: 1", "start: 0"),
        ('may "Ask": set', 'may "Beg": set'),
    ],
)
def test_what_is_no_mere_prose_does(before, after):
    assert rules_of(FAULTS.replace(before, after)) != rules_of(FAULTS)


def test_an_answer_does():
    riddle = FAULTS + '  card E:\n    ask "?":\n      answer "{}": set told\n'.replace("{}", "salt")
    assert rules_of(riddle) != rules_of(riddle.replace("salt", "sand"))


@pytest.mark.parametrize(
    "card", ['choose:\n      option "{ann}": end home', "pick pair from ((ann, bob), (ann, ann)): end home"]
)
def test_a_title_counts_where_it_stands_in_a_move(card, workers):
    cast = FAULTS.partition("location quay")[0]
    for title in ("Ann", "Annie"):
        text = cast.replace('"Ann"', f'"{title}"') + f"location quay:\n  card B:\n    {card}\n"
        replay = analysis.prove(compile_text(text).game()).winnable.replay
        assert compile_text(text + replay).game().run_tests()[0].failure == ""
        assert f'pick "{title}' in replay


def test_the_skeleton_of_any_content_can_be_played():
    bundles = [compiled(path).bundle for path in (*SHIPPED, *EXAMPLES, *RULE_FILES)]
    for bundle in bundles:
        assert Game(json.loads(Skeleton(bundle).text)).playables.keys() == Game(bundle).playables.keys()


def test_graph_uses_what_prove_has_found(tmp_path, workers):
    (tmp_path / "m.qw").write_text(FAULTS)
    unreachable = json.loads(run("prove", tmp_path / "m.qw", "--format", "json").output)["unreachable"]
    begun = workers.that_have("begun")
    drawn = json.loads(run("graph", tmp_path / "m.qw", "-o", tmp_path / "m.dot", "--format", "json").output)
    assert (drawn["unreachable"], workers.that_have("begun")) == (unreachable, begun)
    assert unreachable == ['quay.C "Ask"', 'quay.C "Ask" (line 36)']


def test_an_unknown_is_not_kept(folder, workers):
    assert analysis.prove(compile_text(f"{FAULTS}flag mishap_starve").game()).winnable.verdict == "yes"
    assert not folder.exists()


def entry(number):
    return Request(str(number)), Reached(Unreached((f"thing {number}",), ()))


def test_a_damaged_entry_counts_as_missing(folder):
    (request, result), rng = entry(0), random.Random(0)
    cache.store(*entry(1))
    (other,) = folder.iterdir()
    cache.store(request, result)
    (file,) = set(folder.iterdir()) - {other}
    sound = file.read_bytes()
    flipped = [sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1 :] for at in range(len(sound))]
    for damaged in (b"", sound[:-1], rng.randbytes(99), other.read_bytes(), *flipped):
        file.write_bytes(damaged)
        assert cache.find(request) is None
    cache.store(request, result)
    assert cache.find(request) == result


def test_another_prover_finds_nothing(monkeypatch):
    cache.store(*entry(0))
    monkeypatch.setattr(cache, "_prover", lambda: b"a later one")
    assert cache.find(entry(0)[0]) is None


@pytest.mark.parametrize(("limit", "most"), [("most_entries", 3), ("most_bytes", 300)])
def test_it_stays_small_under_many_writers_and_spares_other_files(folder, monkeypatch, limit, most):
    def use(number):
        request, result = entry(number % 9)
        cache.store(request, result)
        return cache.find(request) in (result, None)

    monkeypatch.setattr(cache, "PROOFS", cache.PROOFS._replace(**{limit: most}))
    folder.mkdir()
    (folder / "notes.proof").write_text("mine")
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(use, range(60)))
    cache.store(*entry(10))
    assert (len(list(folder.iterdir())), (folder / "notes.proof").read_text()) == (3 + 1, "mine")


def test_it_can_be_off_or_out_of_reach(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    for chosen in ("off", "file/cache"):
        monkeypatch.setenv(VARIABLE, chosen)
        cache.store(*entry(0))
        assert cache.find(entry(0)[0]) is None
    assert [one.name for one in tmp_path.iterdir()] == ["file"]
