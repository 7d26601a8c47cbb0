"""What a skin can be made of. docs/recipes.md says how to add a law."""
