from datetime import UTC, datetime

import django
from django.apps import apps
from django.core.management import call_command

django.setup()
call_command("makemigrations", "blog", verbosity=0)
call_command("migrate", verbosity=0)
Page, Site = (apps.get_model("wagtailcore", name) for name in ["Page", "Site"])
HomePage, BlogPage, Author = (apps.get_model("blog", name) for name in ["HomePage", "BlogPage", "Author"])
User = apps.get_model("auth", "User")

User.objects.create_superuser("admin", "admin@example.com", "demo-pass-123")
Page.objects.get(depth=2).delete()
home = Page.objects.get(depth=1).add_child(instance=HomePage(title="Home", slug="home"))
Site.objects.create(hostname="localhost", root_page=home, is_default_site=True)
for name in ["Alice Moreau", "Bob Tanaka", "Carol Singh", "Dmitri Novak"]:
    Author.objects.create(name=name)
for month, title in enumerate(["Spring menu", "Summer opening hours", "Autumn recipes", "Winter sale"], 1):
    page = home.add_child(instance=BlogPage(title=title, intro=f"About: {title}"))
    page.save_revision().publish()
    Page.objects.filter(pk=page.pk).update(latest_revision_created_at=datetime(2024, month, 1, tzinfo=UTC))
