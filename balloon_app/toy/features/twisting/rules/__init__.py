"""The workbench, and the hands that hold the work."""
