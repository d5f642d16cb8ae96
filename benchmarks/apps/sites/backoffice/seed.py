import sqlite3
from itertools import cycle

SCHEMA = """
create table customers (id integer primary key autoincrement, name, email, plan, country, renewal, active);
create table invoices (id integer primary key autoincrement, name, customer, amount, paid);
create table settings (id integer primary key, name, footer, terms);
insert into settings values (1, 'Northwind Supplies', '', '30 days');
"""
CUSTOMERS = """Acme Tools, Alder Books, Birch Dental, Bolt Couriers, Cedar Clinic, Coral Travel, Delta Print,
Elm School, Fern Florists, Granite Legal, Harbour Cafe, Iris Optics, Juniper Spa, Kite Studio, Lakeside Hotel,
Maple Bakery, Northside Gym, Oak Joinery, Pine Lodge, Quartz Labs, Rowan Farm, Slate Roofing, Tulip Events"""

database = sqlite3.connect("db.sqlite3")
database.executescript(SCHEMA)
names = [name.strip() for name in CUSTOMERS.split(",")]
for name, country in zip(names, cycle(["France", "Germany", "Ireland", "Spain"])):
    row = (name, f"office@{name.split()[0].lower()}.example.com", "Basic", country, "2027-06-15", 1)
    database.execute("insert into customers values (null, ?, ?, ?, ?, ?, ?)", row)
for number, name in enumerate(names[:12:2], 101):
    database.execute(
        "insert into invoices values (null, ?, ?, ?, 0)", (f"INV-{number}", name, len(name) * 25)
    )
database.commit()
