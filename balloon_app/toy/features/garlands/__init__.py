"""Garlands, arches, columns, pearls and bouquets of real latex, and what to buy for them."""
