"""How a skin bursts: cracks run through it, it is cut along them, and the rubber snaps back."""
