"""A small wholesaler of café supplies."""

# name: email, phone, city, segment
CUSTOMERS = {
    "Alder Bakery": ("post@alder.example", "020 7946 0112", "London", "Shop"),
    "Brook Hotel": ("buying@brook.example", "0113 496 0347", "Leeds", "Hotel"),
    "Café Lumière": ("hello@lumiere.example", "0117 496 0881", "Bristol", "Restaurant"),
    "Dockside Deli": ("info@dockside.example", "0151 496 0529", "Liverpool", "Shop"),
    "Elm Street Kitchen": ("chef@elm.example", "0113 496 0763", "Leeds", "Restaurant"),
    "Fenwick Offices": ("desk@fenwick.example", "020 7946 0455", "London", "Office"),
    "Granary Inn": ("stay@granary.example", "0131 496 0218", "Edinburgh", "Hotel"),
    "O'Malley's Bar": ("bar@omalleys.example", "0151 496 0904", "Liverpool", "Restaurant"),
}
SEGMENTS = ["Shop", "Restaurant", "Hotel", "Office"]
CATEGORIES = ["Coffee", "Tea", "Tableware", "Baking"]
# name: article number, category, price, stock
PRODUCTS = {
    "House espresso": ("CF-101", "Coffee", 18.5, 140),
    "Decaf blend": ("CF-102", "Coffee", 19.75, 36),
    "Kenya filter roast": ("CF-103", "Coffee", 22.4, 58),
    "Crème brûlée beans": ("CF-104", "Coffee", 24.9, 12),
    "Breakfast tea": ("TE-201", "Tea", 7.25, 210),
    "Jasmine pearls": ("TE-202", "Tea", 14.6, 44),
    "Stoneware mug": ("TW-301", "Tableware", 5.8, 320),
    "Milk jug": ("TW-302", "Tableware", 9.95, 75),
    "Glass carafe": ("TW-303", "Tableware", 12.3, 27),
    "Baker's cocoa": ("BK-401", "Baking", 8.45, 90),
    "Vanilla paste": ("BK-402", "Baking", 16.2, 18),
}
STATUSES = ["New", "Packed", "Shipped", "Cancelled"]
# number: customer, status, delivery date, total
ORDERS = {
    "SO-1041": ("Brook Hotel", "Shipped", "2026-02-03", 412.5),
    "SO-1042": ("Alder Bakery", "Shipped", "2026-02-10", 96.75),
    "SO-1043": ("Café Lumière", "Cancelled", "2026-02-17", 230.4),
    "SO-1044": ("O'Malley's Bar", "Packed", "2026-03-02", 158.2),
    "SO-1045": ("Brook Hotel", "Packed", "2026-03-04", 640.8),
    "SO-1046": ("Dockside Deli", "New", "2026-03-09", 74.25),
    "SO-1047": ("Café Lumière", "Packed", "2026-03-11", 305.6),
    "SO-1048": ("Granary Inn", "New", "2026-03-16", 519.9),
    "SO-1049": ("Brook Hotel", "New", "2026-03-18", 128.35),
    "SO-1050": ("Elm Street Kitchen", "New", "2026-03-23", 267.1),
}
# subject: sender
ENQUIRIES = {
    "Samples of green tea": "mia@teahouse.example",
    "Win a free cruise": "prizes@cruise.example",
    "Delivery on Saturdays": "post@alder.example",
    "Boost your ranking": "sales@ranking.example",
    "You've been selected": "club@selected.example",
    "Wholesale terms": "tom@corner.example",
    "Résumé writing service": "offers@resume.example",
    "Cheap printer ink": "deals@ink.example",
}
FOLDERS = ["Contracts", "Delivery notes", "Price lists"]
