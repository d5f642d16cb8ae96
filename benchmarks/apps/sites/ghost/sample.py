"""A small food magazine and its readers."""

import unicodedata

TITLE = "The Larder"
TAGS = ["Baking", "Baking basics", "Drinks", "Editor's picks", "Markets", "Preserves", "Soups", "Weeknight"]
# title: tag, newest first
PUBLISHED = {
    "Sourdough for beginners": "Baking basics",
    "Sourdough for beginners, part 2": "Baking basics",
    "Leek and potato soup": "Soups",
    "A morning at the fish market": "Markets",
    "Seville orange marmalade": "Preserves",
    "Elderflower cordial": "Drinks",
    "Shepherd's pie": "Weeknight",
    "Rye crackers": "Baking",
    "Roast tomato soup": "Soups",
    "Roast tomato sauce": "Preserves",
    "Cold brew at home": "Drinks",
    "Crème caramel": "Baking",
    "Ten-minute noodles": "Weeknight",
    "What to buy in March": "Markets",
    "What to buy in May": "Markets",
    "Pickled red onions": "Preserves",
    "Cardamom buns": "Baking",
    "Smoked haddock chowder": "Soups",
    "Ginger beer": "Drinks",
    "Lentils three ways": "Weeknight",
    "How to line a tin": "Baking basics",
    "Damson jam": "Preserves",
}
DRAFTS = {
    "Autumn apple cake": "Baking",
    "Autumn apple chutney": "Preserves",
    "A cook's guide to knives": "Weeknight",
    "Soufflé without fear": "Baking",
    "Notes from the cheese stall": "Markets",
}
LABELS = ["Cookery class", "Founding reader", "Founding reader (lapsed)", "Press", "Supper club"]
# name: label, newest first
READERS = {
    "Anna Berg": "Supper club",
    "Anna Bergman": "Press",
    "Tom Hale": "Cookery class",
    "Priya Nair": "Founding reader",
    "Sean O'Neill": "Supper club",
    "Zoë Martin": "Cookery class",
    "Kofi Mensah": None,
    "Lena Fischer": "Founding reader (lapsed)",
    "Marco Ricci": "Press",
    "Ruth Adler": None,
    "Tom Haley": None,
    "Yuki Mori": "Supper club",
    "Omar Said": "Founding reader",
    "Clara Voss": None,
    "Ben Porter": "Cookery class",
    "Inés Romero": None,
    "Dev Kapoor": "Founding reader (lapsed)",
    "Hana Novak": None,
    "Paul Winter": "Press",
    "Grace Lin": "Supper club",
    "Niall O'Shea": None,
    "Sofia Costa": "Founding reader",
    "Erik Lund": None,
    "Maya Cohen": "Cookery class",
    "René Dubois": None,
    "Iris Walker": "Supper club",
    "Jon Walker": None,
    "Amara Eze": "Founding reader",
    "Felix Stone": None,
    "Nora Quinn": None,
}
DOMAINS = ["post.example", "inbox.example", "letters.example"]


def email_of(reader: str) -> str:
    first, last = unicodedata.normalize("NFKD", reader).encode("ascii", "ignore").decode().lower().split()
    number = list(READERS).index(reader)
    return f"{first[0]}{last}{number + 11}@{DOMAINS[number % 3]}".replace("'", "")
