"""Sound bank, mixer and device."""
