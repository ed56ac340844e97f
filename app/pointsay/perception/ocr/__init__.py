"""Reading text: the two OCR models, and what goes into and comes out of them."""
