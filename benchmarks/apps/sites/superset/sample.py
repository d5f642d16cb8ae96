"""What Superset is seeded with. The tasks that read take their answers from here."""

REGIONS = ["Alpine", "Baltic", "Coastal", "Highland", "Lakeside"]
PRODUCTS = ["Desk lamp", "Kettle", "Notebook", "Umbrella"]
SUBJECTS = ["Sales", "Returns", "Stock", "Marketing", "Support", "Delivery"]
DASHBOARDS = [f"{subject} {region}" for subject in SUBJECTS for region in REGIONS]
# name: type, dataset
CHARTS = {
    f"{region} {measure}": (kind, dataset)
    for region in REGIONS
    for measure, kind, dataset in [
        ("order count", "big_number_total", "orders"),
        ("orders by product", "table", "orders"),
        ("product mix", "pie", "orders"),
        ("refund count", "big_number_total", "refunds"),
        ("refunds by product", "table", "refunds"),
        ("refund mix", "pie", "refunds"),
    ]
}
# table: rows of region, product, units
DATA = {
    table: [
        (region, product, 1 + (7 * r + 3 * p + n) % 9)
        for r, region in enumerate(REGIONS)
        for p, product in enumerate(PRODUCTS)
        for n in range(base + 2 * r + p)
    ]
    for table, base in [("orders", 20), ("refunds", 2)]
}
# layer: its annotations' names and descriptions
LAYERS = {
    "Campaigns": [("Spring sale", "Ten per cent off"), ("Back to school", "Notebooks in focus")],
    "Holidays": [("New Year", "Shops closed"), ("Midsummer", "Half day"), ("Harvest fair", "Late opening")],
    "Outages": [("Checkout down", "Card payments failed"), ("Slow search", "Index was rebuilt")],
    "Releases": [("New basket", "One-page checkout")],
}
# user name: first name, last name
USERS = {
    "ann": ("Ann", "Archer"),
    "bo": ("Bo", "Berg"),
    "cy": ("Cy", "Castell"),
    "dee": ("Dee", "O'Dwyer"),
    "emil": ("Emil", "Köhler"),
}
