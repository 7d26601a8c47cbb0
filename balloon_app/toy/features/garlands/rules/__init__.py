"""How the pieces are planned, built and played with."""
