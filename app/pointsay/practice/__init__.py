"""The practice window, and the steps that the demo and the doctor try on it."""
