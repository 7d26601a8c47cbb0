"""The things in the playroom, and what they do to balloons."""
