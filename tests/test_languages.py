"""The players' side in German and French: the catalogues, the printed phrases, and games played in them."""

import random
import re
import runpy
from functools import cache
from html import unescape
from string import Formatter
from types import SimpleNamespace

import httpx
import polib
import pytest
from table_support import Server, client

from questwright.compiler import compile_text
from questwright.compiler.translation import with_rules_in
from questwright.press.cards.phrases import Phrases
from questwright.runtime import Game, IllegalMoveError, Playthrough, view
from questwright.runtime.kernel.phrasebook import ENGLISH, LOCALE, phrasebook
from questwright.runtime.language import VOCABULARY
from support import EXAMPLES, ROOT, SHIPPED, TIDE_MILL, compiled, game_of, random_move, run, short_name

LANGUAGES = ("de", "fr")
in_each_language = pytest.mark.parametrize("language", LANGUAGES)


@cache
def tool():
    return SimpleNamespace(**runpy.run_path(str(ROOT / "tools" / "catalogues.py")))


@cache
def messages():
    return tool().messages()


def templates():
    return [message for message in messages() if not message.context]


def gaps(template):
    """With their signs, and numbered where they are not."""
    fields = [(name, spec) for _, name, spec, _ in Formatter().parse(template) if name is not None]
    return sorted((name or str(number), "+" in spec) for number, (name, spec) in enumerate(fields))


def typed(template):
    return sorted(re.findall(r"`(\w+)|(--[\w-]+)", template))


def on_paper(template):
    return set(re.findall(r"{\w+}", template)), template.count("|"), template.count("**") % 2


@in_each_language
def test_the_catalogue_has_every_template_with_its_gaps(language):
    entries = polib.pofile(str(LOCALE / f"{language}.po"))
    keys = [(one.msgctxt or "", one.msgid, one.msgid_plural) for one in entries]
    assert sorted(keys) == sorted(messages()), "run `python tools/catalogues.py`"
    for entry in entries:
        assert entry.translated(), entry.msgid
        shape = on_paper if entry.msgctxt else lambda template: (gaps(template), typed(template))
        for form in entry.msgstr_plural.values() or [entry.msgstr]:
            assert shape(form) == shape(entry.msgid), entry.msgid


def test_a_new_language_with_three_forms_serves_screen_and_paper(tmp_path, monkeypatch):
    tool().start(file := tmp_path / "pl.po")
    tool().update(file, messages())
    catalogue = polib.pofile(str(file))
    counted = {"{} regret left": "{}", "The desert costs {banishment} turn.": "{banishment}"}
    for english, gap in counted.items():
        forms = catalogue.find(english).msgstr_plural
        forms.update(zip(list(forms), [f"{gap} tura", f"{gap} tury", f"{gap} tur"], strict=True))
    catalogue.save()
    monkeypatch.setattr("questwright.runtime.kernel.phrasebook._folders", [tmp_path])
    polish, wanted = phrasebook("pl"), ["1 tura", "2 tury", "5 tur", "22 tury"]
    printed = VOCABULARY.members[VOCABULARY.declarations["race"]]["banishment"].printed
    assert [polish.plural("{} regret left", "{} regrets left", count) for count in (1, 2, 5, 22)] == wanted
    assert [Phrases(polish).text(printed, banishment=count) for count in (1, 2, 5, 22)] == wanted
    assert Phrases(ENGLISH).text(printed, banishment=1) == "The desert costs 1 turn."
    assert Phrases(polish).text("Tokens") == "Tokens"


def test_the_phrasebook():
    german, french = phrasebook("de-AT"), phrasebook("fr")
    assert phrasebook("en-GB") is phrasebook("sv") is phrasebook("../de") is ENGLISH
    assert german("{} hands a {} card to {}.", "Ann", "Mond", "Ben") == "Ann gibt Ben eine Karte (Mond)."
    assert german("Not in the catalogue: {}", "{0}") == "Not in the catalogue: {0}"
    assert [one.listed("abc", "or") for one in (ENGLISH, german)] == ["a, b or c", "a, b oder c"]
    forms = "{} regret left", "{} regrets left"
    assert [ENGLISH.plural(*forms, count) for count in (0, 1)] == ["0 regrets left", "1 regret left"]
    assert [french.plural(*forms, count) for count in (0, 2)] == ["Il reste 0 regret", "Il reste 2 regrets"]


def all_that_is_said(game, seed):
    """The moves of a random game, and each note, heading, prompt, label and refusal along it."""
    rng = random.Random(seed)
    rules = rng.choice(list(game.playables.values()))
    playthrough = Playthrough(game.start(players=rng.choice(rules.player_counts), seed=seed, name=rules.name))
    said = []
    for _ in range(80):
        state = playthrough.state
        if state.outcome:
            said.append(state.outcome.title)
            break
        move = random_move(state, rng)
        seen = view(state, move.seat)
        said += [seen.prompt, *(choice.label for choice in seen.choices)]
        for verb in (move.verb, rng.choice(sorted(game.content.verbs))):
            try:
                state.read(f"{rng.choice(state.seats)}: {verb} 99")
            except IllegalMoveError as reason:
                said.append(str(reason))
        playthrough.play(move)
    said += [event.text for event in playthrough.events() if event.kind in ("note", "heading")]
    return playthrough.moves(), said


def source_of(path):
    files = path.rglob("*.qw") if path.is_dir() else [path]
    return " ".join(word for file in files for word in file.read_text("utf-8").replace("*", "").split())


def words_in(text):
    return set(re.findall(r"[^\W\d]{2,}", re.sub(r"`.*?`", "", text)))


@pytest.mark.parametrize("path", [*SHIPPED, *EXAMPLES], ids=short_name)
def test_a_game_in_german_is_the_same_game_with_no_english_from_the_rules(path):
    if not game_of(path).playables:
        pytest.skip("there is nothing to play")
    german = Game(with_rules_in(compiled(path).bundle, "de"))
    sources = source_of(path)
    for seed in range(3):
        moves, english = all_that_is_said(game_of(path), seed)
        same_moves, said = all_that_is_said(german, seed)
        assert same_moves == moves
        assert said != english
        # What reads the same in both is the writer's, whether or not anyone made it a template.
        for text in set(said) & set(english):
            assert words_in(text) <= words_in(sources) | words_in(str(moves)) | {"Bonus", "Segment"}, text
        shown = "\n".join(said)
        assert [part for part in english_stretches() if part in shown and part not in sources] == []


@cache
def english_stretches():
    """What stands between the gaps of the templates, where it is two words or more."""
    stretches = {part for template in templates() for part in re.split(r"{.*?}|`.*?`", template.text)}
    return [part for part in stretches if re.search(r"[A-Za-z]+ [a-z]+", part)]


def test_two_games_keep_their_own_languages():
    bundle = compiled(TIDE_MILL).bundle
    states = [Game(bundle | {"language": code}).start() for code in ("de", "en", "fr")]
    assert [view(state, state.moves()[0].seat).prompt for state in states] == [
        "Du bist Captain. Wohin geht die Gruppe?",
        "You are captain. Where does the group go?",
        "Vous êtes capitaine. Où va le groupe\xa0?",
    ]


CLOCK = "clock noon:\n  segment 1:\n    require between(2, 5)\n"


def test_the_standard_library_comes_translated(tmp_path):
    assert "Worth " in str(compile_text(CLOCK).bundle)
    (tmp_path / "noon.qw").write_text(CLOCK)
    (tmp_path / "questwright.yaml").write_text("title: Mittag\nlanguage: de\n")
    bundle = tmp_path / "out.json"
    assert run("compile", tmp_path, "-o", bundle).exit_code == 0
    assert "Wert " in bundle.read_text("utf-8") and "Worth " not in bundle.read_text("utf-8")
    assert run("translate", tmp_path, "--language", "fr").exit_code == 0
    assert run("compile", tmp_path, "--language", "fr", "-o", bundle).exit_code == 0
    assert "Valeur de " in bundle.read_text("utf-8")


@in_each_language
@pytest.mark.parametrize("path", SHIPPED, ids=short_name)
def test_the_terminal_shows_no_english_template(path, language):
    start = game_of(path).main_playables()[0].name
    typed_in = "help\nboard\nsheet\nlook\n99\nundo\n" + "1\n" * 12 + "undo\nodds\nprogress\nquit\n"
    result = run("play", path, "--start", start, "--seed", 1, "--language", language, input=typed_in)
    assert result.exit_code == 0, result.output
    shown, sources = " ".join(result.output.split()), source_of(path)
    assert phrasebook(language)("Show the table.").replace("\xa0", " ") in shown
    assert [part for part in english_stretches() if part in shown and part not in sources] == []


def test_without_a_translation_only_players_get_the_rules_alone_and_are_told(tmp_path):
    bundle = tmp_path / "mill.json"
    assert run("compile", TIDE_MILL, "-o", bundle).exit_code == 0
    for path in (TIDE_MILL, bundle):
        output = run("play", path, "--language", "de", input="").output
        assert output.startswith("Die Geschichte liegt hier nicht auf Deutsch vor")
        assert "Du bist Captain." in output
        assert run("play", path, "--language", "sv", input="").exit_code != 0
    assert "There is no translation" in run("compile", TIDE_MILL, "--language", "de", "-o", bundle).output


@pytest.mark.parametrize("path", SHIPPED, ids=short_name)
def test_the_table_shows_no_english_template(path, tmp_path):
    start = game_of(path).main_playables()[0].name
    with Server(path, tmp_path, "--start", start, "--seed", 1, "--language", "de") as server:
        pages = ""
        for link in (server.organiser, server.table, *server.seats.values()):
            with client(link) as one:
                pages += "".join(one.parts.values()) + one.story + httpx.get(link, trust_env=False).text
    shown = unescape(re.sub(r'(data-key|value|class)="[^"]*"', "", pages))
    assert "Plätze und Links" in shown and "Zu deinen Zügen springen" in shown
    assert [part for part in english_stretches() if part in shown and part not in source_of(path)] == []
