"""The step language: sentences to steps, and steps back to sentences."""
