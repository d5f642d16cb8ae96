"""What Request Tracker is seeded with. The tasks that read take their answers from here."""

QUEUES = ["Accounts", "Facilities", "IT Support"]
STAFF = {"mlind": "Maja Lind", "sokeefe": "Sam O'Keefe", "rdupre": "Renée Dupré", "tvarga": "Tom Varga"}
CUSTOMERS = {
    "ann.berg@example.com": "Ann Berg",
    "bo.castell@example.com": "Bo Castell",
    "cy.darcy@example.com": "Cy D'Arcy",
    "dee.frost@example.com": "Dee Frost",
    "emil.koehler@example.com": "Emil Köhler",
    "fay.holm@example.com": "Fay Holm",
    "gus.nunez@example.com": "Gus Núñez",
}
# subject, queue, owner
_TICKETS = [
    ("VPN drops every hour", "IT Support", "mlind"),
    ("Invoice 4471 was paid twice", "Accounts", "rdupre"),
    ("Radiator leaks in room 12", "Facilities", "tvarga"),
    ("Can't print in colour", "IT Support", "sokeefe"),
    ("You have won a cruise", "General", None),
    ("New laptop for Zoë", "IT Support", "mlind"),
    ("Café fridge is too warm", "Facilities", "tvarga"),
    ("Mileage claim for March", "Accounts", "rdupre"),
    ("Shared drive is full", "IT Support", None),
    ("Door badge stopped working", "General", None),
    ("Projector shows no picture", "IT Support", "sokeefe"),
    ("Lift is stuck on floor 3", "Facilities", None),
    ("Don't miss our toner sale", "General", None),
    ("Change of bank details", "Accounts", None),
    ("Password reset for the wiki", "IT Support", "mlind"),
    ("Car park light flickers", "General", None),
    ("Second monitor request", "IT Support", None),
    ("Desk move for the R&D team", "Facilities", "tvarga"),
    ("Copy of last year's statement", "General", None),
    ("Calendar invites arrive late", "IT Support", "sokeefe"),
    ("Offre spéciale pour vous", "General", None),
    ("Blinds are jammed", "Facilities", None),
    ("Purchase order needs approval", "Accounts", "rdupre"),
    ("Guest Wi-Fi for Friday", "IT Support", None),
    ("Question about a refund", "General", None),
    ("Bike rack is loose", "Facilities", "tvarga"),
    ("Phone headset crackles", "IT Support", "mlind"),
    ("Keyboard has a stuck key", "General", None),
]
# By their numbers, which Request Tracker hands out in this order.
TICKETS = {
    str(number): {
        "Subject": subject,
        "Queue": queue,
        "Owner": owner or "Nobody",
        "Status": "open" if owner else "new",
        "Requestor": list(CUSTOMERS)[number % len(CUSTOMERS)],
        "Created": f"2026-03-{number:02} 09:30:00",
    }
    for number, (subject, queue, owner) in enumerate(_TICKETS, 1)
}
