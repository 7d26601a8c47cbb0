"""Moving, turning, resizing and copying balloons that then stay in place."""
