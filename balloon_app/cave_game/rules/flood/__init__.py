"""The chase that ends the campaign: water that fills the cave, and bears the balloon on it."""
