"""What a pop leaves behind: scraps, confetti, sparks and water."""
