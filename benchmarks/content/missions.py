"""A mission: a tree of locations with doors, keys, checks, fights, riddles and a shop."""

from .writer import Writer

HOSTS = ("ada", "bo", "cy", "dov")
_ATTRIBUTES = ("wits", "charm", "grit")


def mission(locations: int, seed: int) -> str:
    """Each location brings 11 cards, 4 items, a token and about 900 words."""
    out = Writer(seed)
    out.add(f"""
        mission venture {out.title()}:
          hosts: {", ".join(HOSTS)}
          attributes: {", ".join(_ATTRIBUTES)}
          fate: luck
          map: place_0
          prologue:
            >
            >

        deck luck:
          cards: -2, -1, 2 x 0, +1, +2
          reshuffle: -2, +2

        token coin "Coin":
          copies: 8

        counter alarm "Alarm":
          range: 0..3

        ending triumph {out.title()}:
          result: win
          score: 10 - return_card
          >

        ending escape {out.title()}:
          result: win
          >""")
    for host in HOSTS:
        scores = ", ".join(f"{name} {out.rng.randint(1, 4)}" for name in _ATTRIBUTES)
        out.add(f"host {host} {out.title()}:\n  azrak: 7\n  attributes: {scores}\n  background:\n    >")
    doors: list[list[int]] = [[] for _ in range(locations)]
    for place in range(1, locations):
        doors[out.rng.randrange(max(0, place - 3), place)].append(place)
    for place in range(locations):
        _things(out, place)
        _location(out, place, doors[place])
    out.add("if group has 3 curio: end triumph\nelse: end escape", 2)
    return out.source()


def _things(out: Writer, place: int) -> None:
    out.add(f"""
        item key_{place} {out.title()}:
          >

        item curio_{place} {out.title()}:
          tags: curio
          >

        item tool_{place} {out.title()}:
          >
          on check {out.rng.choice(_ATTRIBUTES)}: bonus 1

        item tonic_{place} {out.title()}:
          >
          use {out.title()}:
            gain 2 azrak
            remove tonic_{place}

        token favour_{place} {out.title()}:
          kind: group

        flag told_{place}""")


def _location(out: Writer, place: int, doors: list[int]) -> None:
    def check() -> str:
        return f"{out.rng.choice(_ATTRIBUTES)} {out.rng.randint(2, 5)}"

    fight = f"conflict {check()} until passed:\n  fail: lose 1 azrak\n  pass:\n    >\n    take curio_{place}"
    if place % 8 == 7:
        fight = f"group_conflict {out.title()}:\n  life: count(party)\n"
        fight += f"  check {check()}:\n    fail: lose 1 azrak\n    pass: damage 2\ntake curio_{place}"
    ways = [
        f"if group has key_{place}:\n  >\n  reveal place_{door}" if number else f"reveal place_{door}"
        for number, door in enumerate(doors)
    ]
    cards = [
        f"check {check()}:\n  fail: lose 1 azrak\n  pass:\n    >\n    take key_{place}",
        f"check {check()}:\n  fail: gain 1 alarm\n  success: gain 1 coin\n  critical: gain 2 coin",
        fight,
        f"may {out.title()} for 1 coin:\n  >\n  take tool_{place}",
        f"choose:\n  option {out.title()}:\n    >\n    set told_{place}\n"
        f"  option {out.title()} if group has key_{place}:\n    take favour_{place}",
        f"if told_{place} and alarm < 3:\n  >\n  take tonic_{place}\nelse:\n  >",
        f'ask {out.title()}:\n  clue: place_{place}.A\n  answer "salt": gain 1 coin',
        f"sealed unless group has favour_{place} {out.title()}\nonce: gain 1 magic",
        ">",
    ]
    cards[1:] = out.rng.sample(cards[1:], len(cards) - 1)  # card B stays a check, to ask the odds of
    out.add(f"location place_{place} {out.title()}:\n  card A:\n    >\n    >\n    >")
    for letter, card in zip("BCDEFGHIJK", [*cards, "\n".join(ways) or ">"], strict=True):
        out.add(f"card {letter} {out.title()}:", 1)
        out.prose(2, 2, 5)
        out.add(card, 2)
