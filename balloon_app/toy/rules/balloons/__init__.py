"""A balloon in the toy, and what is done to it without a tool."""
