"""The demo shop's data, in a SQLite file."""

import re
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

USERNAME, PASSWORD = "admin", "corner-shop-demo"
CATEGORIES = ("Kitchen", "Office", "Garden")
_FIRST_STOCK = (
    ("Blue Kettle", "Kitchen", "24.00", "12"),
    ("Blue Kettle XL", "Kitchen", "34.00", "4"),
    ("Desk Lamp", "Office", "27.50", "30"),
    ("Linen Apron", "Kitchen", "18.00", "21"),
    ("Oak Bookend", "Office", "12.90", "8"),
    ("Watering Can", "Garden", "15.25", "17"),
)


@dataclass(frozen=True)
class Product:
    id: int
    name: str
    category: str
    price: str
    stock: str


class Shop:
    def __init__(self, file: Path) -> None:
        self._file = file
        self.redesigned = False
        self.articles_read: list[str] = []
        self.execute("CREATE TABLE products (id INTEGER PRIMARY KEY, name, category, price, stock)")
        for row in _FIRST_STOCK:
            self.execute("INSERT INTO products VALUES (NULL, ?, ?, ?, ?)", *row)

    def products(self) -> list[Product]:
        return [Product(*row) for row in self.execute("SELECT * FROM products ORDER BY name")]

    def prices(self) -> dict[str, str]:
        return {product.name: product.price for product in self.products()}

    def save(self, product: Product) -> str | None:
        """Store the product, or say why not."""
        if not product.name.strip() or product.category not in CATEGORIES:
            return "A product needs a name and a category."
        if not re.fullmatch(r"\d{1,4}(\.\d{1,2})?", product.price):
            return "The price must be between 0 and 9999.99."
        if not re.fullmatch(r"\d{1,6}", product.stock):
            return "The stock must be a whole number."
        row = (product.name, product.category, f"{Decimal(product.price):.2f}", product.stock, product.id)
        self.execute("UPDATE products SET name = ?, category = ?, price = ?, stock = ? WHERE id = ?", *row)
        return None

    def execute(self, statement: str, *values: object) -> list[tuple]:
        with closing(sqlite3.connect(self._file)) as connection, connection:
            return connection.execute(statement, values).fetchall()
