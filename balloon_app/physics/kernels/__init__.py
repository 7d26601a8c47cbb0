"""The compiled solver. `tick` is the place to start reading; `arrays` describes the data."""
