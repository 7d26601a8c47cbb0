"""What goes on behind the Make door that is no rule: slow work, files, the view and the card."""
