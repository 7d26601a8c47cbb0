"""The stickers in assets/stickers/, and the cave's medals that each takes to unlock."""

STICKERS: dict[str, int] = {
    "star": 0,
    "heart": 0,
    "flower": 0,
    "rainbow": 0,
    "cake": 0,
    "bow": 0,
    "moustache": 0,
    "sparkles": 0,
    "firefly": 1,
    "mushroom": 3,
    "spider": 6,
    "crystal": 9,
    "rocket": 13,
    "crown": 18,
}
