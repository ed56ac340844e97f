"""What the practice window shows, for the form that draws it and the trials that look for it."""

TITLE = "Pointsay practice"
NOTES_TITLE = "Pointsay practice notes"
COUNTRIES = ("Austria", "Brazil", "Canada", "Denmark", "Sweden")
ORDERS = (
    ("Order", "Item", "Total"),
    ("1041", "Desk lamp", "48.00"),
    ("1042", "Oak shelf", "129.50"),
    ("1043", "Wool rug", "210.00"),
)
TOPICS = (
    *("Books", "Camping", "Cooking", "Cycling", "Dancing", "Films", "Fishing", "Games"),
    *("Hiking", "Music", "Painting", "Running", "Sailing", "Theatre", "Travel", "Woodwork"),
)
