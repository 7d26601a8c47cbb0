"""The window, its frame loop, input, settings and capture. It knows a mode only by its protocol."""
