"""Synthesis of every sound in assets/sounds. scripts/make_sounds.py runs it."""
