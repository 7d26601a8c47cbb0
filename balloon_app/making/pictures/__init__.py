"""A picture as a printed foil balloon: read, cut out, sew."""
