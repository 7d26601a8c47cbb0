"""What the game adds to a level: trials across the route, and fireflies beside it."""
