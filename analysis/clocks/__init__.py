"""Solve a clock's deals, give its odds, and play it as a bot.

Layouts: `judge` asks the compiled rules, `solver` and `search` lay out one deal, and `counting` all of them.
Play: `positions` and `outline` find how any attempt can end, and `playing` plays one deal towards `goals`.
`faces` serves both where a rule asks which cards lie face up, and `schedules` where it compares turns.
Answers: `odds` and `evidence`, from the deals of a `dealer`.
Bots: `partner`, with its `model`, `beliefs` and `outlook`.
"""
