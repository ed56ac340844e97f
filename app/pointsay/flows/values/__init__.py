"""Numbers and dates: reading them from text, and writing them in a format."""
