"""The banner of letters and ornaments, and how it performs on a card."""
