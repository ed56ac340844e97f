"""The Control tab and the quick bar: two views of one Session."""
