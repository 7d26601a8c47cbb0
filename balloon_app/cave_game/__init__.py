"""The cave game in the window. docs/cave-controls.md describes its screens and controls."""
