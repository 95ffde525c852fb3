"""Someone who reads a printed gamebook, with a pencil. They know only the paper."""

import operator
import re
from collections import Counter

from questwright.runtime.kernel.text import unstyled

_RELATIONS = {
    " is at least ": operator.ge,
    " is at most ": operator.le,
    " is more than ": operator.gt,
    " is ": operator.eq,
}
_LOSS = r"(Cross|Rub) out (?:(\d+) (?:× )?)?(.+?)( for good)?(, however many you have)?"


class TurnError(Exception):
    """To a section; or, with none, the story is over."""


def _words(block):
    return unstyled(block.text).replace("\u00a0", " ")


class BookReader:
    """`answers` are the sums that are rolled and the options that are picked, in order."""

    def __init__(self, box, answers):
        front, sheet = box.chapters
        self.sections, self.answers = box.passages, iter(answers)
        self.scores, self.limits, self.notepad = {}, {}, {}
        self.things, self.ticks, self.story, self.verdict = Counter(), set(), [], ""
        self.crossed_out = set()
        rubbed = re.search(r"But only rub out (.+?)\.", " ".join(map(_words, front.blocks)))
        self.only_rubbed_out = re.split(", | and ", rubbed[1]) if rubbed else []
        for score in sheet.blocks[0].children:
            low, high, *start = map(int, re.findall(r"\d+", _words(score.children[0])))
            self.limits[_words(score)], self.scores[_words(score)] = (low, high), next(iter(start), None)
        rules = [block for block in front.blocks if block.look == "box"]
        self.rules = {re.sub(r"‹(\w+)›", r"(?P<\1>.+)", _words(one)): one.children for one in rules}
        self.follow(front.blocks[: [block.look for block in front.blocks].index("heading")])
        number = 1
        while number:
            try:
                self.follow(self.sections[number].blocks)
                raise AssertionError(f"section {number} leads nowhere")
            except TurnError as turn:
                (number,) = turn.args

    def follow(self, blocks):
        holds = True
        for block in blocks:
            line = _words(block)
            if block.look == "prose":
                self.story.append(re.sub(r"‹(\w+)›", lambda gap: str(self.notepad[gap[1]]), line))
            elif most := re.fullmatch(r"You can carry at most (\d+) × (.+)\.", line):
                self.things[most[2]] = min(self.things[most[2]], int(most[1]))
            elif line == "Otherwise:":
                self.follow(() if holds else block.children)
            elif case := re.fullmatch("If (.+):", line):
                self.follow(block.children if (holds := self.holds(case[1])) else ())
            elif case := re.fullmatch(r"Roll (.+)\. If the result (.+):", line):
                self.follow(block.children if (holds := self.holds(f"{case[1]} {case[2]}")) else ())
            elif goal := re.fullmatch("Repeat until (.+):", line):
                while not self.holds(goal[1]):
                    self.follow(block.children)
            elif count := re.fullmatch(
                r"Do this as many times as (.+) \(count once, before you begin\):", line
            ):
                self.follow(block.children * self.number(count[1]))
            elif line == "Choose one:":
                self.choose(block.children)
            elif block.look == "do":
                self.obey(line.removesuffix("."))

    def choose(self, options):
        picked, offered = next(self.answers)
        open_ones = {}
        for option in options:
            text, condition, price = re.fullmatch(
                r"(.+?)(?: \(if (.+)\))?(?: — pay (.+))?", _words(option)
            ).groups()
            if (not condition or self.holds(condition)) and (not price or self.holds(f"you have {price}")):
                open_ones[text] = price, option.children
        assert list(open_ones) == offered
        price, lines = open_ones[picked]
        if price:
            self.obey(f"{'Rub' if price.endswith(tuple(self.only_rubbed_out)) else 'Cross'} out {price}")
        self.follow(lines)

    def obey(self, line):
        if turn := re.fullmatch(r"Turn to (\d+)", line):
            raise TurnError(int(turn[1]))
        if line.startswith("You have "):
            self.verdict = line
            raise TurnError(None)
        if aside := re.fullmatch(r"Keep your place, and read (\d+)", line):
            self.follow(self.sections[int(aside[1])].blocks)
        elif change := re.fullmatch("(Set|Raise|Lower) (.+) (?:to|by) (.+)", line):
            how, score, amount = change[1], change[2], self.number(change[3])
            value = amount if how == "Set" else self.scores[score] + amount * (1 if how == "Raise" else -1)
            self.scores[score] = sorted([*self.limits[score], value])[1]
        elif found := re.fullmatch(r"Add (\d+) × (.+) to your things", line):
            self.things[found[2]] += int(found[1]) * (found[2] not in self.crossed_out)
        elif found := re.fullmatch("Add (.+) to your things", line):
            self.things |= Counter(set(found[1].split(" and ")) - self.crossed_out)
        elif lost := re.fullmatch(_LOSS, line):
            how, amount, what, for_good, every = lost.groups()
            held = self.scores if what in self.scores else self.things
            if how == "Cross" and (held[what] or for_good):
                self.crossed_out.add(what)
            held[what] -= held[what] if every else min(held[what], int(amount or 1))
        elif line.startswith("Tick "):
            self.ticks.add(line.removeprefix("Tick "))
        elif line not in ("Go back to where you were", "Read on"):
            ((given, lines),) = [
                (found, lines)
                for rule, lines in self.rules.items()
                if (found := re.fullmatch(rule, f"{line}."))
            ]
            values = given.groupdict().items()
            self.notepad |= {name: self.number(text) if text[0].isdigit() else text for name, text in values}
            self.follow(lines)

    def number(self, text):
        total = 0
        for sign, term in re.findall(r"(?:^| ([+−]) )([^+−]+?)(?= [+−] |$)", text):
            known = self.scores | self.notepad
            value = next(self.answers) if "d6" in term else known[term] if term in known else int(term)
            total += -value if sign == "−" else value
        return total

    def holds(self, text):
        if new := re.fullmatch("(.+) is neither among your things nor crossed out", text):
            return not self.things[new[1]] and new[1] not in self.crossed_out
        if " and you " in text:
            return all(map(self.holds, re.split(" and (?=you )", text)))
        if either := re.fullmatch("(.+) or (.+)", text):
            return self.holds(either[1]) or self.holds(
                either[2] if "box" in either[2] else f"you have {either[2]}"
            )
        if box := re.fullmatch(r"(box \d+) is (not )?ticked", text):
            return (box[1] in self.ticks) != bool(box[2])
        if held := re.fullmatch(
            r"you (have|lack|do not have) (fewer than )?(?:(\d+) (?:× )?)?(.+?)( yet)?", text
        ):
            is_enough = self.scores.get(held[4], self.things[held[4]]) >= int(held[3] or 1)
            return is_enough == (held[1] == "have" and not held[2])
        relation = next(one for one in _RELATIONS if one in text)
        return _RELATIONS[relation](*map(self.number, text.split(relation)))
