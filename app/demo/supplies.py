"""The shop's workshop: a supplier's parts lists, the parts in stock, and the orders that are waiting."""

import io
import re

from .shop import Shop

# For each product that the shop assembles: how many of each part one unit takes.
PARTS_LISTS = {
    "Garden Cart": {"Wheel": 4, "Tray": 1, "Handle": 2},
    "Tool Rack": {"Board": 1, "Hook": 6},
    "Plant Stand": {"Leg": 3, "Tray": 2},
}
_FIRST_STOCK = {"Board": 25, "Handle": 17, "Hook": 90, "Leg": 40, "Tray": 30, "Wheel": 34}
_FIRST_ORDERS = tuple(f"A-{number}" for number in range(101, 107))


class Supplies:
    def __init__(self, shop: Shop) -> None:
        self._execute = shop.execute
        self._execute("CREATE TABLE parts (name PRIMARY KEY, stock)")
        self._execute("CREATE TABLE orders (name PRIMARY KEY, status)")
        self._execute("CREATE TABLE part_requests (part, quantity)")
        for part in _FIRST_STOCK.items():
            self._execute("INSERT INTO parts VALUES (?, ?)", *part)
        for order in _FIRST_ORDERS:
            self._execute("INSERT INTO orders VALUES (?, 'new')", order)

    def stock(self) -> dict[str, int]:
        return dict(self._execute("SELECT * FROM parts ORDER BY name"))

    def stock_for(self, product: str) -> dict[str, int]:
        return {part: count for part, count in self.stock().items() if part in PARTS_LISTS.get(product, ())}

    def orders(self) -> dict[str, str]:
        return dict(self._execute("SELECT * FROM orders ORDER BY name"))

    def requests(self) -> list[tuple[str, int]]:
        return self._execute("SELECT * FROM part_requests ORDER BY rowid")

    def decide(self, order: str, status: str) -> str | None:
        """Store the decision, or say why not."""
        if self.orders().get(order) != "new" or status not in ("accepted", "refused"):
            return f"Order {order} cannot be decided again."
        self._execute("UPDATE orders SET status = ? WHERE name = ?", status, order)
        return None

    def request(self, part: str, quantity: str) -> str | None:
        """Store the request, or say why not."""
        if part not in self.stock() or not re.fullmatch(r"[1-9]\d{0,5}", quantity):
            return "A request must name a part, and a whole number above 0."
        self._execute("INSERT INTO part_requests VALUES (?, ?)", part, int(quantity))
        return None


def workbook(product: str) -> bytes:
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Parts")
        for number, row in enumerate([("Part", "Per unit"), *PARTS_LISTS[product].items()]):
            sheet.write_row(number, 0, row)
    return file.getvalue()
