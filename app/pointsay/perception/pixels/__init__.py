"""What pixels alone show: edges, strokes, lines of text, glyphs and filled regions."""
