"""The lab's experiments: real latex, measured beside the theory."""
