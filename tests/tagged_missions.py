"""A random mission, and a writer who edits it. Each thing has a tag in its text that no edit changes."""

from dataclasses import dataclass, field
from itertools import count
from string import ascii_lowercase, ascii_uppercase


@dataclass(eq=False)
class Thing:
    kind: str
    tag: str
    name: str
    text: str
    parts: list = field(default_factory=list)  # a location's cards, or a card's lines
    uses: "Thing | None" = None


class Writer:
    def __init__(self, rng):
        self.rng, self.tags = rng, count(1)
        self.hosts = ["ann", "bob", "cy"]
        self.things = [self.new(kind) for kind in ("item", "mystery", "flag") * 3]
        for _ in range(3):
            self.things.append(self.new("location"))

    def word(self):
        return "".join(self.rng.choices(ascii_lowercase, k=7))

    def of(self, *kinds):
        return [one for one in self.things if one.kind in kinds]

    def cards(self):
        return [card for location in self.of("location") for card in location.parts]

    def new(self, kind):
        rng, tag = self.rng, f"T{next(self.tags)}x"
        thing = Thing(kind, tag, self.word(), " ".join([tag, *(self.word() for _ in range(12))]))
        if kind == "location":
            thing.parts = [self.new("card") for _ in range(rng.randint(2, 3))]
        elif kind == "card":
            thing.parts = [self.new(rng.choice(["if", "once", "ask"])) for _ in range(rng.randint(1, 2))]
        elif kind in ("if", "once", "ask"):
            thing.uses = rng.choice(self.of("item", "mystery", "flag", "location"))
        return thing

    def edit(self):
        """Returns what it did."""
        rng = self.rng
        card, location = rng.choice(self.cards()), rng.choice(self.of("location"))
        among, kinds = rng.choice(
            [
                (self.things, ["item", "mystery", "flag", "location"]),
                (location.parts, ["card"]),
                (card.parts, ["if", "once", "ask"]),
            ]
        )
        one = rng.choice(among)
        match deed := rng.choice(["insert", "remove", "reorder", "rename", "reword"]):
            case "insert":
                among.insert(rng.randint(0, len(among)), one := self.new(rng.choice(kinds)))
            case "remove" if sum(other.kind == one.kind for other in among) > 1:
                among.remove(one)
            case "reorder":
                rng.shuffle(among)
                rng.shuffle(self.hosts)
            case "rename":
                (one := rng.choice(self.things)).name = self.word()
            case "reword":
                one.text = f"{one.text.rpartition(' ')[0]} {self.word()}"
        return f"{deed} {one.kind} {one.tag}"

    def source(self):
        first = min(self.of("location"), key=lambda one: one.tag)
        lines = [
            f'mission trial "Trial":\n  hosts: {", ".join(self.hosts)}\n  attributes: wits',
            f"  fate: luck\n  map: {first.name}\ndeck luck:\n  cards: -1, 0, +1",
            *(f"host {name}:\n  azrak: 5\n  attributes: wits 1" for name in self.hosts),
        ]
        for one in self.things:
            lines.append(f'{one.kind} {one.name} "{one.tag}"' + ":" * (one.kind != "flag"))
            lines += ["  kind: standing"] * (one.kind == "mystery")
            lines += [f"  > {one.text}"] * (one.kind in ("item", "mystery"))
            for letter, card in zip(ascii_uppercase[1:], one.parts, strict=False):
                lines += [f'  card {letter} "{card.tag}":', f"    > {card.text}"]
                lines += [f"    {line}" for part in card.parts for line in self.lines(part)]
        return "\n".join(lines) + "\n"

    def lines(self, part):
        verb = {"flag": "set", "location": "reveal"}.get(part.uses.kind, "take")
        body = [f"> {part.text}", f"{verb} {part.uses.name}" if part.uses in self.things else "gain 1 azrak"]
        if part.kind == "ask":
            return [f'ask "{part.tag}?":', f'  answer "{part.name}":', *(f"    {line}" for line in body)]
        return ["once:" if part.kind == "once" else "if azrak > 3:", *(f"  {line}" for line in body)]
