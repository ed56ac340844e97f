"""A reading, arranged for searching."""
