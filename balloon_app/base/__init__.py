"""What every package may use: files, text, errors, compiling, resources and the tick."""
