version: 2
name: Add a customer from Plzeň
encoding: windows-1250
steps:
  - type "{name}" into the Name field
  - click Save
