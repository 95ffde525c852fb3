"""Export a project's text, update the file, and compile or play with it."""

import json
import random
import re
import unicodedata
from pathlib import Path

import polib
import pytest

from questwright.compiler import compile_text
from questwright.compiler.translation import Catalogue, read_catalogue, translated, updated
from questwright.compiler.translation.markup import as_markup, from_markup
from support import EXAMPLES, RULE_FILES, SHIPPED, TESTS, compiled, run, short_name

STORY = (
    (TESTS / "rules" / "missions" / "_cast.qw").read_text(encoding="utf-8")
    + """
location hall "The Hall":
  card A:
    > A **cold** hall.
  card B:
    > {you} has {you.azrak} azrak, and soon {you.azrak + 1}.
    choose:
      option "Knock for {you}": > Nobody comes.
      option "Leave": > You go.
    ask "What runs and has no legs?":
      answer "river", "a river": > Right.
      answer "gift": > Close.
  card C "Leave"

test "t":
  start trial with ann, bob
  given at hall
  ann: read B
  bob: read C
  ann: pick "Leave"
  ann: answer "river"
  expect ann saw "Right."
"""
)
GERMAN = {
    "The Hall": "Die Halle",
    "A **cold** hall.": "Eine **kalte** Halle.",
    "{you} has {you.azrak} azrak, and soon {you.azrak_2}.": "Bald {you.azrak_2}, jetzt {you.azrak}: {you}.",
    "Knock for {you}": "Für {you} klopfen",
    "Leave": "Gehen",
    "You go.": "Du gehst.",
    "river | a river": "Fluss | der Fluß|Bach",
    "Right.": "Richtig.",
}
TO_THE_CHOICE = "go hall\nann: read B\nbob: read C\n"


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "story.qw").write_text(STORY, encoding="utf-8")
    assert run("translate", "story.qw", "--language", "de").exit_code == 0
    fill(GERMAN)
    return tmp_path


def fill(translations, file="story.de.po"):
    po = polib.pofile(file)
    for original, translation in translations.items():
        po.find(original).msgstr = translation
    po.save()


def play(moves, *options):
    return run("play", "story.qw", "--party", "ann,bob", "--seed", 1, *options, input=moves)


def diagnostics():
    result = run("compile", "story.qw", "-o", "de.json", "--language", "de", "--format", "json")
    return result.exit_code, [
        one for one in json.loads(result.output)["diagnostics"] if one["code"] != "unused"
    ]


def test_the_exported_file(project, snapshot):
    text = (project / "story.de.po").read_text(encoding="utf-8")
    assert re.sub(r"story.qw:\d+", "story.qw:LINE", text[text.index('msgctxt "location hall"') :]) == snapshot


def test_playing_in_german(project):
    output = play(TO_THE_CHOICE + "pick gehen\nanswer der fluss\n", "--language", "de").output
    for text in ("Die Halle", "Eine kalte Halle.", "klopfen", "Du gehst.", "Richtig.", "What runs"):
        assert text in output
    now, soon = map(int, re.search(r"Bald (\d+), jetzt (\d+): \w", output).groups()[::-1])
    assert soon == now + 1
    assert "Leave\n" not in output


def test_the_bundle_says_its_language_and_passes_the_tests(project):
    status, found = diagnostics()
    assert (status, [one["code"] for one in found]) == (0, ["untranslated"])
    assert json.loads((project / "de.json").read_text(encoding="utf-8"))["language"] == "de"
    assert run("test", "de.json").exit_code == 0
    assert run("play", "de.json", "--language", "sv").exit_code == 2


@pytest.mark.parametrize(
    ("first", "moves", "second"),
    [
        ([], 'pick "Leave"\nanswer river\n', ["--language", "de"]),
        (["--language", "de"], "pick Gehen\nanswer Bach\n", []),
    ],
)
def test_a_save_goes_on_in_another_language(first, moves, second, project):
    saved = play(TO_THE_CHOICE + moves, "--save", "s.json", "--format", "json", *first)
    resumed = play("", "--resume", "s.json", "--format", "json", *second)
    assert json.loads(saved.output)["moves"][-2:] == ['ann: pick "Leave"', 'ann: answer "river"']
    assert json.loads(resumed.output) == json.loads(saved.output)


def test_a_translated_answer_wins_over_an_original_that_reads_the_same(project):
    fill({"river | a river": "Gift", "gift": "Geschenk"})
    assert "Richtig." in play(TO_THE_CHOICE + "pick gehen\nanswer gift\n", "--language", "de").output


@pytest.mark.parametrize(
    ("original", "translation", "code", "words"),
    [
        ("Knock for {you}", "Klopfen", "placeholder", "lost `{you}`"),
        ("Knock for {you}", "Für {dich} klopfen", "placeholder", "no placeholder `{dich}`"),
        ("Knock for {you}", "Für {you klopfen", "placeholder", "never closed"),
        ("You go.", "Du gehst, {vortex}.", "placeholder", "no placeholder `{vortex}`"),
        ("gift", "BACH", "same-translation", "read the same"),
    ],
)
def test_a_faulty_translation_is_an_error_at_its_line(original, translation, code, words, project):
    fill({original: translation})
    status, (error, _) = diagnostics()
    lines = (project / "story.de.po").read_text(encoding="utf-8").split("\n")
    assert (status, error["code"], error["file"]) == (1, code, "story.de.po")
    assert words in error["message"]
    assert translation in lines[error["line"] - 1]
    assert not (project / "de.json").exists()
    assert run("translate", "story.qw").exit_code == 1


def test_two_options_may_not_read_the_same(project):
    (project / "story.qw").write_text(STORY.replace("Knock for {you}", "Go"), encoding="utf-8")
    run("translate", "story.qw")
    fill({"Go": "Gehen"})
    assert diagnostics()[1][0]["code"] == "same-translation"


def test_updating_keeps_all_work(project):
    po = polib.pofile("story.de.po")
    po.find("The Hall").tcomment, po.metadata["Last-Translator"] = "Or Saal?", "Ute"
    po.save()
    edited = STORY.replace("cold** hall", "cold** old hall").replace("> You go.", "> Off with you, then!")
    (project / "story.qw").write_text(edited, encoding="utf-8")
    assert (
        json.loads(run("translate", "story.qw", "--format", "json").output)["translations"][0]["to_review"]
        == 1
    )
    po = polib.pofile("story.de.po")
    changed = po.find("A **cold** old hall.")
    assert (changed.fuzzy, changed.msgstr) == (True, "Eine **kalte** Halle.")
    assert (po.find("The Hall").tcomment, po.metadata["Last-Translator"]) == ("Or Saal?", "Ute")
    assert "Du gehst." in [entry.msgstr for entry in po.obsolete_entries()]
    assert "A cold old hall." in play("go hall\n", "--language", "de").output

    before = (project / "story.de.po").read_bytes()
    run("translate", "story.qw")
    assert (project / "story.de.po").read_bytes() == before

    (project / "story.qw").write_text(re.sub(r"\bhall\b(?!\.)", "lobby", STORY), encoding="utf-8")
    run("translate", "story.qw")
    assert {entry.msgid: entry.msgstr for entry in polib.pofile("story.de.po").translated_entries()} == GERMAN


def test_a_title_and_an_option_that_read_the_same_have_an_entry_each(project):
    file = project / "story.de.po"
    po = polib.pofile(file)
    option, title = (entry for entry in po if entry.msgid == "Leave")
    title.msgstr = "Abschied"
    po.save(file)
    output = play(TO_THE_CHOICE, "--language", "de").output
    assert ("C: Abschied" in output, "Gehen" in output) == (True, True)

    po.remove(title)
    option.msgctxt = "location hall"  # as 0.1.0 wrote it
    po.save(file)
    assert "C: Gehen" in play(TO_THE_CHOICE, "--language", "de").output
    run("translate", "story.qw")
    assert [entry.msgstr for entry in polib.pofile(file) if entry.msgid == "Leave"] == ["Gehen", "Gehen"]


PURSE = (
    STORY.partition("\nlocation hall")[0]
    + """
counter gold:
  range: -1..999
  start: START
location hall:
  card A:
    > {you} has {gold} **{coin|coins}** and {gold + 1} {debt|debts}.
    >
    > {you} pays {gold} in gold.
  card B
"""
)
POLISH = {
    1: ("1 monetę i 2 długi", "płaci monetę"),
    2: ("2 monety i 3 długi", "płaci 2 monety"),
    12: ("12 monet i 13 długów", "płaci 12 monet."),
    521: ("521 monet i 522 długi", "płaci 521 monet."),
}


def with_gold(amount, *options):
    Path("story.qw").write_text(PURSE.replace("START", str(amount)), encoding="utf-8")
    return play("go hall\n", *options)


@pytest.mark.parametrize(
    ("gold", "words"), [(0, "0 coins and 1 debt."), (1, "1 coin and 2 debts"), (-1, "-1 coin and 0 debts")]
)
def test_a_writers_text_has_plurals(gold, words, project):
    assert words in with_gold(gold).output


def test_a_translation_has_plurals_within_a_text_or_for_the_whole_of_it(project):
    with_gold(0)
    run("translate", "story.qw", "--language", "pl")
    po = polib.pofile("story.pl.po")
    within = po.find("{you} has {gold} **{coin|coins}** and {gold_2} {debt|debts}.")
    within.msgstr = "{you} ma {gold} {monetę|monety|monet} i {gold_2} {dług|długi|długów}."
    whole = po.find("{you} pays {gold} in gold.")
    whole.msgid_plural = whole.msgid
    forms = ["{you} płaci monetę.", "{you} płaci {gold} monety.", "{you} płaci {gold} monet."]
    whole.msgstr_plural = dict(enumerate(forms))
    po.save()
    assert run("translate", "story.qw", "--language", "pl").exit_code == 0
    for gold, sentences in POLISH.items():
        output = with_gold(gold, "--language", "pl").output
        assert [one for one in sentences if one not in output] == []
    within.msgstr = within.msgstr.replace("|monet}", "}")
    po.save()
    assert "one for each of the numbers 1, 2, 5" in with_gold(1, "--language", "pl").output


@pytest.mark.parametrize("seed", range(20))
def test_no_update_drops_anything_that_a_translator_wrote(seed, project):
    rng, file, written = random.Random(seed), project / "story.de.po", []

    def fresh():
        written.append(f"Work{len(written)}.")
        return written[-1]

    for _ in range(3):
        po = polib.pofile(file)
        for entry in [one for one in po if not one.obsolete]:
            is_blank = not (entry.msgstr or entry.msgstr_plural)
            match rng.randrange(8):
                case 0 if is_blank:
                    entry.msgstr = fresh()
                case 1 if is_blank:
                    entry.msgid_plural, entry.msgstr_plural = entry.msgid, {0: fresh(), 1: ""}
                case 2:
                    entry.tcomment += f" {fresh()}"
                case 3:
                    entry.comment += f"\n{fresh()}"
                case 4:
                    po.append(polib.POEntry(msgctxt=entry.msgctxt, msgid=entry.msgid, obsolete=True))
                    po[-1].msgstr = fresh()
        po.metadata[f"X-{len(written)}"] = fresh()
        last = "".join(re.findall(r"\n# Last.*", file.read_text(encoding="utf-8")))
        file.write_text(f"{po}{last}\n# Last {fresh()}\n", encoding="utf-8")
        edits = [("Leave", "Go"), ("cold", "old"), ("hall", "lobby"), ("Right.", "So!"), ('C "', 'C "X')]
        source = STORY
        for old, new in rng.sample(edits, 2):
            source = source.replace(old, new)
        (project / "story.qw").write_text(source, encoding="utf-8")
        run("translate", "story.qw")
        text = file.read_text(encoding="utf-8")
        assert [one for one in written if one not in text] == []
        run("translate", "story.qw")
        assert file.read_text(encoding="utf-8") == text


FORMS = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "no final newline": str.rstrip,
    "a last comment": lambda text: text + "# fertig",
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "no blank lines": lambda text: text.replace("\n\n", "\n"),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "a line break in a translation": lambda text: text.replace("Du gehst.", "Du\\ngehst.\\n"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_gives_the_same_bundle(form, project):
    diagnostics()
    clean, file = (project / "de.json").read_bytes(), project / "story.de.po"
    file.write_bytes(FORMS[form](file.read_text(encoding="utf-8")).encode())
    assert diagnostics()[0] == 0
    assert (project / "de.json").read_bytes() == clean


@pytest.mark.parametrize(
    "broken",
    [
        'msgstr "Die Halle',
        "msgstr Die Halle",
        "msgstr „Die Halle“",
        'msgstr "Die "Halle""',
        'msgstr "Die"\nHalle',
        'msgstr "Die Halle"\n<<<<<<< HEAD',
        'msgstr "A"\n\nmsgctxt "location hall"\nmsgid "The Hall"\nmsgstr "B"',
    ],
)
def test_a_broken_file_is_reported_and_left_alone(broken, project):
    file = project / "story.de.po"
    text = file.read_text(encoding="utf-8").replace('msgstr "Die Halle"', broken)
    file.write_text(text, encoding="utf-8")
    status, (error,) = diagnostics()
    assert (status, error["code"]) == (1, "po-file")
    assert text.split("\n")[error["line"] - 1] == broken.split("\n")[-1]
    assert run("translate", "story.qw").exit_code == 1
    assert file.read_text(encoding="utf-8") == text


def test_another_encoding_is_named(project):
    file = project / "story.de.po"
    file.write_bytes(file.read_text(encoding="utf-8").encode("cp1252"))
    assert "UTF-8" in run("translate", "story.qw").output


@pytest.mark.parametrize(("language", "words"), [("sv", "There is de."), ("German", "no language code")])
def test_a_language_that_is_not_there(language, words, project):
    result = play("", "--language", language)
    assert (result.exit_code, words in result.output) == (2, True)


def test_a_folder_keeps_its_translations_together(project):
    (project / "questwright.yaml").write_text("title: Hall\nlanguage: en\n")
    run("translate", ".", "--language", "pt_br")
    fill({"Hall": "Salão"}, "translations/pt-BR.po")
    for language, title in [("pt-BR", "Salão"), ("translations/pt-BR.po", "Salão"), ("en", "Hall")]:
        assert run("compile", ".", "-o", "out.json", "--language", language).exit_code == 0
        assert json.loads((project / "out.json").read_text(encoding="utf-8"))["title"] == title


def test_markup_comes_back_as_it_went():
    rng = random.Random(0)
    words = ["a", "b ", " ", "*", "**", "\\*", "\\{", "}", "\\\\", "\\", '"', "{1 + 1}", "{you}"]
    lines = ["x" + "".join(rng.choices(words, k=8)) for _ in range(600)]
    texts = [compile_text(f"item a:\n  > {line}\n").bundle for line in lines]
    for text in (bundle["declarations"][0]["item"]["body"][0]["say"]["text"] for bundle in texts if bundle):
        assert from_markup(*as_markup(text)) == text


@pytest.mark.parametrize("path", [*EXAMPLES, *SHIPPED, *RULE_FILES], ids=short_name)
def test_all_content_passes_its_tests_in_another_language(path, tmp_path):
    bundle = compiled(path).bundle
    (tmp_path / "eo.po").write_text(text := updated(bundle, Catalogue(), "eo")[0], encoding="utf-8")
    assert updated(bundle, read_catalogue(tmp_path / "eo.po", "eo.po"), "eo")[0] == text
    po = polib.pofile(text)
    for entry in po:
        entry.msgstr = f"ĉ {entry.msgid}"
    po.save(tmp_path / "eo.po")
    compilation = translated(bundle, read_catalogue(tmp_path / "eo.po", "eo.po"), "eo")
    assert compilation.diagnostics == ()
    assert [result for result in compilation.game().run_tests() if result.failure] == []
    assert all(thing.title.startswith("ĉ") for thing in compilation.game().playables.values() if thing.title)
