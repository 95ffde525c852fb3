"""What a project can begin as, each with a line for someone who has to choose."""

# Each has its file in cli/templates.
KINDS = {
    "mission": "Players explore places card by card, try checks and solve riddles together.",
    "gamebook": "One reader, numbered sections, two dice and a pencil.",
    "scene": "A role-playing adventure, whose outcomes are drawn from decks.",
    "clock": "A puzzle in which players place hidden cards in silence.",
    "race": "A board game of fields, cards and spells.",
}

# Each is a folder in missions/.
GAMES = {
    "tutorial": "A short mission with pictures",
    "two_lights": "A mission against the clock",
    "salt_archive": "A mission for a whole evening",
    "night_post": "A gamebook",
    "glass_orchard": "An adventure in scenes",
    "stopped_town": "A campaign of clocks",
    "long_year": "A race with spells",
}
