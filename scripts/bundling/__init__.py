"""The parts of build_app.py that run inside the environment, or inside the app."""
