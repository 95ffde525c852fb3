"""Gamebooks with rolled scores, dice fights, provisions, gold, and 20 to 40 items and flags."""

from .writer import Writer

SHAPES = {
    "forks": "paths that part and meet again",
    "classic": "the same, with luck to spend in fights, food at any choice, and a cap on healing",
    "hubs": "places to go back to, with rooms around each",
}
_ACT = 20  # sections, of which every path has the first, and the fight in the last

_RULES = """
character hero
counter skill "Skill" 0..12
counter stamina "Stamina" 0..24
counter luck "Luck" 0..12
counter gold "Gold" 0..30
counter provisions "Provisions" 0..3 start 3
counter foe 0..12

routine wound(points):
  lose points stamina
  if stamina == 0: end slain

routine fight(its_skill, its_stamina):
  set foe to its_stamina
  repeat until foe == 0:
    roll 2d6 + skill as yours:
      roll 2d6 + its_skill as its:
        if yours > its: lose 2 foe
        elif yours < its: do wound(2)

routine rest:
  may "Eat?" for 1 provisions: gain 4 stamina

scene setting_out:
  set skill to d6 + 6
  set stamina to 2d6 + 12
  set luck to d6 + 6
  go s0

ending slain:
  result: loss
ending lost:
  result: loss
ending home:
  result: win
"""


_CLASSIC = {
    "lose 2 foe": """
          may "Test your luck?":
            if 2d6 <= luck: lose 3 foe
            lose 1 luck
          lose 2 foe""",
    "  set luck to": "  set vigour to stamina\n  gain 3 provisions\n  set luck to",
    'counter provisions "Provisions" 0..3 start 3': """counter vigour 0..24
token provisions:
  copies: 3
  use "Eat" for 1 provisions: set stamina to min(vigour, stamina + 4)""",
    'may "Eat?" for 1 provisions: gain 4 stamina': "set stamina to min(vigour, stamina + 1)",
}


class _Book(Writer):
    def __init__(self, rules: str, sections: int, seed: int) -> None:
        super().__init__(seed)
        self.sections = sections
        self.found: list[str] = []  # conditions, each true once something has been found
        self.add(rules)

    def event(self, number: int) -> None:
        rng = self.rng
        kind = rng.choice(["fight", "luck", "rest", "gold", "help", "help", "", "", "", ""])
        if number % _ACT == _ACT - 1:
            self.add(f"do fight({rng.randint(8, 10)}, {rng.randint(8, 12)})", 1)
        elif number % 10 in (3, 8) and len(self.found) < max(20, self.sections // 10):
            self.gift(number)
        elif kind == "fight":
            self.add(f"do fight({rng.randint(5, 9)}, {rng.randint(4, 10)})", 1)
        elif kind == "luck":
            self.add(f"if 2d6 > luck: do wound({rng.randint(1, 4)})\nlose 1 luck", 1)
        elif kind == "rest":
            self.add("do rest", 1)
        elif kind == "gold":
            self.add(f"once: gain {rng.choice('235')} gold", 1)
        elif kind == "help" and self.found:
            anywhere = rng.random() < 0.25  # most things are of use near where they are found
            self.add(f"if not {rng.choice(self.found[0 if anywhere else -3 :])}: do wound(2)", 1)

    def gift(self, number: int) -> None:
        if number % 10 == 3:
            self.add(f"set knows{number}", 1)
            self.found.append(f"knows{number}")
        else:
            price = " for 3 gold" * (self.rng.random() < 0.3 and number > _ACT)
            self.add(f'may "Take it?"{price}: gain 1 thing{number}', 1)
            self.found.append(f"(you have thing{number})")

    def section(self, number: int, onward: list[int]) -> None:
        self.add(f"scene s{number}:")
        self.prose(1)
        self.event(number)
        if number == self.sections - 1:
            self.add(f"if {self.found[0]} or {self.found[-1]}: end home\nend lost", 1)
        elif len(onward) == 1:
            self.add(f"go s{onward[0]}", 1)
        else:
            self.add("choose:\n" + "\n".join(f'  option "To {one}": go s{one}' for one in onward), 1)

    def declare(self) -> None:
        for condition in self.found:
            name = condition.strip("()").split()[-1]
            self.add(f"{'item' if 'thing' in name else 'flag'} {name}")


def gamebook(shape: str, sections: int, seed: int) -> str:
    rules = _RULES
    for old, new in _CLASSIC.items() if shape == "classic" else ():
        rules = rules.replace(old, new)
    book = _Book(rules, sections, seed)
    for number in range(sections):
        first = number - number % _ACT
        last = min(first + _ACT, sections) - 1
        if number == last:
            onward = {number + 1}
        elif shape != "hubs":
            onward = {number + 1, *(min(last, number + book.rng.randint(1, 6)) for _ in range(2))}
        elif number == first:
            onward = {*range(first + 1, last, 4), last}
        else:
            onward = {first if number % 4 == 0 or number + 1 == last else number + 1, first}
        book.section(number, sorted(onward))
    book.declare()
    return book.source()
