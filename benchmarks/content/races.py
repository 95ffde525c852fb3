"""A race with a ring, a pentagram, a deck and spells."""

from .writer import Writer

_LANDINGS = (
    "do harvest(1)",
    "advance -2",
    "deal 1 from charms",
    "throw pips on 6:\n  if pips < 2: banish",
    "if apples > 2: lose 1 apples\nelse: do harvest(1)",
)
_SPELLS = (
    ":\n  do harvest(3)",
    " at victim:\n  only_if: victim.apples > 0\n  as victim: lose 2 apples",
    " at victim:\n  rob victim of charms",
    ":\n  cost: 1 apples\n  deal 3 from charms",
)


def race(spells: int, seed: int) -> str:
    """Each spell brings a kind of card, a kind of field and four fields of the ring."""
    out = Writer(seed)
    kinds = [f"field_{number % spells}" for number in range(5 * max(1, (4 * spells - 5) // 5))]
    out.rng.shuffle(kinds)
    ring = ",\n".join(f"    gate, {', '.join(kinds[fifth::5])}" for fifth in range(5))
    out.add(f"race fair {out.title()}:\n  ring: (\n{ring})")
    out.add(
        f"""
        players: 2..4
        pentagram: tip, path, crossing, path
        ring_die: 12
        rounds: {6 * spells}
        banishment: 1
        standing: apples
        prologue:
          >
        setup:
          deal 2 from charms""",
        1,
    )
    out.add(f"""
        counter apples "Apples":
          per: player
          supply: {4 * spells}

        routine harvest(amount):
          seize amount apples
          if apples >= {2 * spells}: end full_basket

        ending full_basket {out.title()}:
          result: win
          >

        field gate "Gate":
          transfer: yes

        field tip "Tip"

        field path "Path"

        field crossing "Crossing":
          colour: red
          duel: banish
          if not you.banished:
            cast "Draw a card instead"
            else: deal 1 from charms

        deck charms "Charms":
          cards: {", ".join(f"{out.rng.randint(2, 4)} x card_{number}" for number in range(spells))}""")
    for number in range(spells):
        out.add(f"field field_{number} {out.title()}:\n  about: {out.title()}")
        out.add(_LANDINGS[number % len(_LANDINGS)], 1)
        out.add(f"card card_{number} {out.title()}:\n  limit: 2\n  >")
        needs = f"card_{number}, card_{out.rng.randint(0, number)}"
        out.add(f"spell spell_{number} {out.title()}{_SPELLS[number % len(_SPELLS)]}\n  needs: {needs}\n  >")
    return out.source()
