"""One model of a balloon for the toy and the cave: its description, the live ones, and their debris."""
