"""The rows of suite.py, and how each side does their work."""
