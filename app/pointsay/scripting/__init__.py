"""`Desktop` and `AsyncDesktop`: the step runner for programs."""
