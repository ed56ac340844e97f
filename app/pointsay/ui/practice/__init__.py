"""The practice window, which runs in a process of its own."""
