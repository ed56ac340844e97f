"""Reaching what is scrolled out of view: where the wheel may turn, how far it went, and the search."""
