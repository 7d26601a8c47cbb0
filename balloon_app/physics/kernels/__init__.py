"""The compiled solver. `step` is the place to start reading; `state` describes the data."""
