"""Eight numbers at once, for kernels."""
