"""The balloon drop: a net, and the crowd that it lets go."""
