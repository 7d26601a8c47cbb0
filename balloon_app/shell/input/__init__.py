"""Keys and the gamepad."""
