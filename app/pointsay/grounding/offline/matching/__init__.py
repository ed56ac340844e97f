"""How far the words, kinds, looks and places that were said are true of each element."""
