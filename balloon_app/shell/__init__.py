"""The window: frame loop, input, on-screen controls and settings."""
