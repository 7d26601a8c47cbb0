"""Words, drawings and pictures as foil balloons, and cards made of them."""
