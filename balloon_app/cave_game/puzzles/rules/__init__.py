"""What happens in a puzzle room, with no window, GL, clock or sound device."""
