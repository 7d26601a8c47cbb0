"""A pop, replayed in slow motion."""
