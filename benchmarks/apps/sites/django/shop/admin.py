from django.contrib import admin

from .models import Category, Line, Order, Product


def mark_sold_out(model_admin, request, products):
    model_admin.message_user(request, f"{products.update(in_stock=False)} marked as sold out.")


class Lines(admin.TabularInline):
    model = Line
    extra = 2


admin.site.register(Category)
admin.site.register(
    Product,
    list_display=["name", "category", "price", "in_stock"],
    list_filter=["category", "in_stock"],
    search_fields=["name"],
    actions=[mark_sold_out],
)
admin.site.register(
    Order, list_display=["number", "customer", "status"], list_editable=["status"], inlines=[Lines]
)
