"""Sets of described targets, and how well a locator does on them."""
