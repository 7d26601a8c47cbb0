"""The toy: its rules, how it is drawn, its panels and its mode."""
