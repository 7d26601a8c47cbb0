"""Readers for model files. Each raises UserError with a cause, and leaves naming the file to its caller."""
