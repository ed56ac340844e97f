"""From the text of a description to the ways in which it can be taken."""
