"""The picture of the screen with a step marked on it, and the controls that confirm the step."""
