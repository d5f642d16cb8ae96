"""What pretix is seeded with. The tasks that read take their answers from here."""

EVENT = "Harbour Festival"
# name: price
PRODUCTS = {"Day ticket": "35.00", "Weekend pass": "80.00", "Child's ticket": "12.50", "Parking": "9.00"}
# name: size, products
QUOTAS = {
    "Grounds": (500, ["Day ticket", "Weekend pass"]),
    "Children": (120, ["Child's ticket"]),
    "Car park": (60, ["Parking"]),
}
FIRST_NAMES = ["Ann", "Bo", "Cy", "Dee", "Emil", "Fay", "Gus", "Hedda"]
LAST_NAMES = ["Archer", "Berg", "Castell", "Dunn", "Eklund", "Frost", "Grove", "Holm"]
# code: buyer, email, product, whether it is paid. The newest comes first.
ORDERS = {
    f"{'ABCDEFGH'[i]}{'JKLMNPQR'[j]}{'3789'[(i + j) % 4]}{'TUVW'[j % 4]}{'XYZ'[i % 3]}": (
        f"{first} {last}",
        f"{first}.{last}@example.com".lower(),
        list(PRODUCTS)[(i + j) % 4],
        i % 2 == 1,
    )
    for j, last in enumerate(LAST_NAMES)
    for i, first in enumerate(FIRST_NAMES)
}
# code: tag
VOUCHERS = {f"{tag.upper()}-{n:02}": tag for tag in ["crew", "press", "sponsor"] for n in range(1, 5)}
