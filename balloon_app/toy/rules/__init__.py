"""The rules of the toy. Knows no window, GL, clock or sound device."""
