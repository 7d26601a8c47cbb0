"""The rules of the cave game. docs/cave-game.md describes them; `game.Flight` plays one level."""
