import django
from django.apps import apps
from django.core.management import call_command

django.setup()
call_command("migrate", run_syncdb=True, verbosity=0)
User, Group = (apps.get_model("auth", name) for name in ["User", "Group"])
Category, Product, Order = (apps.get_model("shop", name) for name in ["Category", "Product", "Order"])

User.objects.create_superuser("admin", "admin@example.com", "demo-pass-123")
for name in ["alice", "bob", "carol", "dmitri"]:
    User.objects.create_user(name, f"{name}@example.com")
for name in ["Editors", "Support", "Warehouse"]:
    Group.objects.create(name=name)
for title, names in {
    "Kitchen": ["Blue Kettle", "Red Kettle", "Bread Knife"],
    "Garden": ["Watering Can", "Garden Hose"],
    "Office": ["Desk Lamp", "Stapler", "Notebook"],
}.items():
    category = Category.objects.create(name=title)
    for name in names:
        Product.objects.create(name=name, category=category, price=len(name) * 2)
for number, customer in enumerate(["Harbour Cafe", "Elm School", "Northside Gym", "Harbour Cafe"], 1001):
    Order.objects.create(number=f"SO-{number}", customer=customer)
