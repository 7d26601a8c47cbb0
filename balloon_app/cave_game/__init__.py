"""The cave game in the window. docs/cave-playing.md describes its screens and controls."""
