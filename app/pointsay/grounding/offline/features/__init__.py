"""The numbers about each element that the network is given."""
