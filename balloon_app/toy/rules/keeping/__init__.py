"""What has been made, as values that do not change: for undo, for copies and for saved scenes."""
