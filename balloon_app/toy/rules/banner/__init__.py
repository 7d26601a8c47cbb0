"""Words in foil letters, and the balloons that are set out with them."""
