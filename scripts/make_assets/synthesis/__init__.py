"""Synthesis of every sound in assets/sounds. scripts/make_assets/sounds.py runs it."""
