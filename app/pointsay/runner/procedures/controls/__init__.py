"""Steps that name the state which a control should be in: they reach it, and check it."""
