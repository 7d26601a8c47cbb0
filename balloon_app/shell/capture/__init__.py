"""Recording the window, and writing clips."""
