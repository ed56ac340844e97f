"""Tables and lists on the screen, as rows of text. Nothing here sends input.

A `TableReader` finds one and gives a `Collector`, which reads it view by view as it is scrolled. The result is a
`Table`, which `files` writes.
"""
