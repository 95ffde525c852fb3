"""An adventure of scenes, with talents, choices and healing."""

from .writer import Writer

CHARACTERS = ("ada", "bo", "cy", "dov")
_DECKS = ("mental", "physical", "social")
_HARMS = ("damage", "terror", "radiation")
_LIGHT_HALVES = (
    "on action {skill}: extra_draws 1",
    "on suffer {harm}: reduce 1",
    'on result {skill}:\n  miss:\n    may "Try again?" for {talent}: new_card',
    'use "Rest" if you.injuries > 0: heal 1 injury',
)


def adventure(scenes: int, seed: int) -> str:
    """Each scene brings about 30 lines and 200 words."""
    out = Writer(seed)
    out.add('counter trust "Trust":\n  range: 0..9')
    for number, name in enumerate(CHARACTERS):
        out.add(f"""
            character {name} {out.title()}:
              attributes: constitution {out.rng.randint(-2, 3):+}, resolve {out.rng.randint(-2, 3):+}
              talents: talent_{2 * number}, talent_{2 * number + 1}
              deeds: 1
              background:
                >

            skill skill_{number} {out.title()}""")
    for number in range(2 * len(CHARACTERS)):
        names = {"talent": f"talent_{number}", "skill": f"skill_{number % 4}", "harm": out.rng.choice(_HARMS)}
        out.add(f"talent talent_{number} {out.title()}:\n  skill: {names['skill']}\n  played: success")
        out.add("ready:\n  >", 1)
        out.add(out.rng.choice(_LIGHT_HALVES).format(**names), 2)
    for number in range(scenes):
        _scene(out, number, is_last=number + 1 == scenes)
    out.add(f"ending home {out.title()}:\n  result: win\n  >")
    out.add(f"ending astray {out.title()}:\n  result: loss\n  >")
    return out.source()


def _scene(out: Writer, number: int, *, is_last: bool) -> None:
    out.add(f"flag found_{number}\n\nscene scene_{number} {out.title()}:")
    out.add("" if number else f"cast: {', '.join(CHARACTERS)}", 1)
    out.add("" if is_last else f"next: scene_{number + 1}", 1)
    out.prose(1, 3, 6)
    out.add(
        f"""
        one character {out.title()}:
          action {out.rng.choice(_DECKS)} skill_{out.rng.randrange(4)} {out.title()}:
            miss:
              >
              suffer {out.rng.randint(3, 9)} {out.rng.choice(_HARMS)}
            pass:
              >
              set found_{number}
        each character:
          threat {out.rng.choice(_DECKS)} {out.title()}:
            fumble: suffer {out.rng.randint(7, 14)} {out.rng.choice(_HARMS)}
            fail, fail_but: suffer {out.rng.randint(3, 8)} {out.rng.choice(_HARMS)}
            critical: gain 1 trust
        choose:
          option {out.title()}:
            >
            lose 1 trust
          option {out.title()} if found_{number}:
            >
            each character: heal 1 injury""",
        1,
    )
    out.add("if trust > 2: end home\nend astray" if is_last else "", 1)
