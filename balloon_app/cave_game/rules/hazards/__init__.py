"""What hinders the balloon."""
