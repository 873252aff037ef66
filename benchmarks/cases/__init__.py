"""Each module here has a list CASES."""
