"""The rules of the cave game. docs/cave-rules.md describes them; `game.Flight` plays one level."""
