"""What Plone is seeded with. The tasks that read take their answers from here."""

SITE = "Alderbrook Library"
FIRST_NAMES = ["Ann", "Anna", "Bo", "Dee", "Emil", "Hedda"]
LAST_NAMES = ["Berg", "Bergman", "Castell", "Dunn", "Eklund", "Holm"]
# login: full name
USERS = {f"{first}.{last}".lower(): f"{first} {last}" for first in FIRST_NAMES for last in LAST_NAMES}
FOLDERS = ["News", "Events", "Services", "Policies", "Forms", "Archive"]
# folder: its pages
PAGES = {
    "Services": [
        "Book clubs",
        "Book clubs for children",
        "Computers and printing",
        "Home delivery",
        "Interlibrary loans",
        "Local history",
        "Meeting rooms",
        "Opening hours",
        "Opening hours in summer",
        "Study desks",
    ],
    "Policies": [
        f"{subject} {year}"
        for subject in ["Borrowing rules", "Donations", "Fees", "Privacy", "Volunteering"]
        for year in [2023, 2024, 2025]
    ],
}
BRANCHES = ["Central", "Eastgate", "Harbour", "Millfield", "Northside", "Westgate"]
# title: its state in the workflow
NEWS = {
    f"{branch} {story}": state
    for story, state in [
        ("gets new shelves", "published"),
        ("welcomes volunteers", "published"),
        ("extends its hours", "published"),
        ("closes for repairs", "private"),
        ("opens a seed library", "pending"),
    ]
    for branch in BRANCHES
}
# title: place, contact
EVENTS = {
    f"{what} at {branch}": (f"{branch} branch, room {i + j + 1}", list(USERS.values())[7 * i + j])
    for i, what in enumerate(["Story time", "Chess club", "Poetry evening", "Repair café"])
    for j, branch in enumerate(BRANCHES[:4])
}
FILES = ["Membership form", "Membership form for schools", "Room booking form"]
TAGS = ["Adults", "Children", "Families", "Free", "Members"]
PAGE_TAGS = {title: TAGS[n % len(TAGS)] for titles in PAGES.values() for n, title in enumerate(titles)}
