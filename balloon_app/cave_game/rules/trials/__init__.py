"""What stands across the route, and only a soft balloon gets past."""
