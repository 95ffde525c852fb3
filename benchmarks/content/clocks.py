"""A campaign of clocks in chapters of four, with standard rules of every sort and some of its own."""

from .writer import Writer

DEAL = "S1 S3 S4 S7 S9 S12 L2 L3 L5 L6 L8 L11"

_OF_A_SEGMENT = (
    "require exactly({few})",
    "require suits(1, 1)",
    "require only(lunar)",
    "require between({low}, {high})",
    "require without({few}..3)",
)
# Each chapter has one clock with none of these, and three with one.
_OTHERS = (
    "segment {at}: require closest_to({low})",
    "segment {at}: require holds_highest",
    "segment {at}: require equals_next",
    "segment {at}: require takes_turn({at})",
    "segment {at}:\n  on play: turn_dial +1",
    "require spread({high})",
    "require first_cards_ascend(3)",
    "allow lowest_first",
    "allow turn_goes_to(2, {at})",
    "modifiers: by_range",
    "modifiers: small_tens",
    "modifiers: sweeping",
    "hand: movable",
    "face_up: 1",
    "limit: none",
)


def campaign(clocks: int, seed: int) -> str:
    out, chapters = Writer(seed), range(clocks // 4)
    out.add(f"""
        campaign town {out.title()}:
          >
          chapters: {", ".join(f"chapter_{number}" for number in chapters)}
          epilogue:
            >

        rule mostly(colour) "More {{colour}} cards than others":
          require count(cards where suit == colour) * 2 > count(cards)""")
    others = out.rng.sample(_OTHERS, len(_OTHERS))  # in turn, so that every size has the same mixture
    for chapter in chapters:
        names = [f"clock_{4 * chapter + number}" for number in range(4)]
        out.add(f"chapter chapter_{chapter} {out.title()}:\n  >\n  >\n  clocks: {', '.join(names)}")
        for number, name in enumerate(names):
            own, at = out.rng.sample(range(2, 6), 2)
            low = 2 * own + out.rng.randint(1, 4)
            figures = {"few": out.rng.randint(1, 3), "low": low, "high": low + 6, "at": at}
            out.add(f"clock {name} {out.title()}:\n  >")
            out.add(f"segment {own}: {out.rng.choice(_OF_A_SEGMENT)}".format(**figures), 1)
            if number:
                out.add(others[(3 * chapter + number) % len(others)].format(**figures), 1)
            else:
                out.add("segment 6: require mostly(solar)", 1)
    return out.source()
