"""Pictures of a level: the map with its legend, and the stages side by side."""
