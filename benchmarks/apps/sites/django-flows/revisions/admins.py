"""Each revision replaces the admin of one model."""

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import UserChangeForm
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.shortcuts import redirect, render
from django.urls import path
from shop.admin import mark_sold_out
from shop.models import Order, Product

from .models import CreditCheck, PriceChange, Taxation

ProductAdmin, OrderAdmin = (type(admin.site.get_model_admin(model)) for model in (Product, Order))
REVISIONS = {}


def revises(model):
    def register(revised):
        REVISIONS[revised.__name__] = model, revised
        return revised

    return register


def show(model_admin, request, template, **context):
    context |= model_admin.admin_site.each_context(request) | {"opts": model_admin.opts}
    return render(request, f"revisions/{template}", context)


class TaxedProductForm(forms.ModelForm):
    tax_class = forms.ChoiceField(
        choices=[("", "---------"), ("standard", "Standard rate"), ("reduced", "Reduced rate")]
    )


@revises(Product)
class TaxClass(ProductAdmin):
    form = TaxedProductForm
    fields = ("name", "category", "price", "tax_class", "in_stock", "available_from", "notes")

    def save_model(self, request, product, form, change):
        super().save_model(request, product, form, change)
        Taxation.objects.update_or_create(
            product=product, defaults={"tax_class": form.cleaned_data["tax_class"]}
        )


class ExplainedProductForm(forms.ModelForm):
    reason = forms.CharField(label="Reason for change", max_length=200, help_text="Kept for the auditors.")

    class Media:
        js = ("revisions/validate.js",)


@revises(Product)
class ChangeReason(ProductAdmin):
    form = ExplainedProductForm

    def save_model(self, request, product, form, change):
        super().save_model(request, product, form, change)
        PriceChange.objects.create(product=product, reason=form.cleaned_data["reason"])


class CheckedOrderForm(forms.ModelForm):
    credit_checked = forms.BooleanField(
        error_messages={"required": "Check the customer's credit before entering an order."}
    )


@revises(Order)
class CreditChecked(OrderAdmin):
    form = CheckedOrderForm

    def save_model(self, request, order, form, change):
        super().save_model(request, order, form, change)
        CreditCheck.objects.get_or_create(order=order)


@revises(Product)
class SoldOutPage(ProductAdmin):
    def mark_sold_out(self, request, products):
        if "confirmed" in request.POST:
            return mark_sold_out(self, request, products)
        return show(self, request, "sold_out.html", title="Take off sale?", products=products)

    actions = ("mark_sold_out",)


@revises(Product)
class TypeTheName(ProductAdmin):
    delete_confirmation_template = "revisions/type_the_name.html"

    def delete_view(self, request, object_id, extra_context=None):
        product = self.get_object(request, object_id)
        if request.method == "POST" and product and request.POST.get("typed") != product.name:
            self.message_user(request, "The name does not match. Nothing was deleted.", messages.ERROR)
            return redirect(request.get_full_path())
        return super().delete_view(request, object_id, extra_context)


@revises(Order)
class StatusDialog(OrderAdmin):
    change_list_template = "revisions/status_dialog.html"


class LockoutForm(UserChangeForm):
    understood = forms.BooleanField(label="I understand that this locks the user out", required=False)

    def clean(self):
        data = super().clean()
        if self.instance.is_active and not data["is_active"] and not data["understood"]:
            self.add_error("understood", "Confirm the deactivation, then save again.")
        return data


@revises(User)
class LockoutBox(UserAdmin):
    form = LockoutForm

    def get_fieldsets(self, request, obj=None):
        fieldsets = super().get_fieldsets(request, obj)
        if obj and obj.is_active and request.method == "POST" and "is_active" not in request.POST:
            return [("Deactivation", {"fields": ["understood"]}), *fieldsets]
        return fieldsets


class OnePasswordForm(forms.ModelForm):
    password1 = forms.CharField(
        label="Password", strip=False, widget=forms.PasswordInput, validators=[validate_password]
    )

    def save(self, commit=True):
        self.instance.set_password(self.cleaned_data["password1"])
        return super().save(commit)


@revises(User)
class OnePassword(UserAdmin):
    add_form = OnePasswordForm
    add_fieldsets = ((None, {"classes": ["wide"], "fields": ["username", "password1"]}),)


@revises(Order)
class DeleteAtOnce(OrderAdmin):
    @admin.action(description="Delete selected orders")
    def delete_selected(self, request, orders):
        count = len(orders)
        self.log_deletions(request, orders)
        orders.delete()
        self.message_user(request, f"Successfully deleted {count} order{'s' * (count != 1)}.")

    actions = ("delete_selected",)


@revises(Product)
class SoldOutButton(ProductAdmin):
    change_list_template = "revisions/sold_out_button.html"


@revises(User)
class UserTabs(UserAdmin):
    fieldsets = (
        ("Profile", {"fields": ["username", "password", "first_name", "last_name"]}),
        ("Contact", {"fields": ["email"]}),
        *UserAdmin.fieldsets[2:],
    )

    class Media:
        js = ("revisions/tabs.js",)


class ProductDetails(ProductAdmin):
    exclude = ("name", "category")

    def save_model(self, request, product, form, change):
        product.name, product.category_id = request.session.pop("new_product")
        super().save_model(request, product, form, change)


@revises(Product)
class ProductWizard(ProductAdmin):
    def get_urls(self):
        details = path("add/details/", self.admin_site.admin_view(self.details_view))
        return [details, *super().get_urls()]

    def add_view(self, request, form_url="", extra_context=None):
        form = forms.modelform_factory(Product, fields=["name", "category"])(request.POST or None)
        if form.is_valid():
            request.session["new_product"] = form.instance.name, form.instance.category_id
            return redirect("details/")
        return show(self, request, "first_step.html", title="Add product: step 1 of 2", form=form)

    def details_view(self, request):
        if "new_product" not in request.session:
            return redirect("../")
        heading = {"title": "Add product: step 2 of 2", "subtitle": request.session["new_product"][0]}
        return ProductDetails(Product, self.admin_site).add_view(request, extra_context=heading)


class OwnPage(ProductAdmin):
    """One field is left out of the product's form, which links to a page for it."""

    change_form_template = "revisions/own_page.html"
    page = ""

    def get_urls(self):
        part = ProductAdmin(Product, self.admin_site)
        part.fields = self.exclude
        context = {"title": self.page.title(), "show_delete": False, "show_save_and_add_another": False}
        view = self.admin_site.admin_view(part.change_view)
        return [path(f"<object_id>/{self.page}/", view, {"extra_context": context}), *super().get_urls()]


@revises(Product)
class AvailabilityPage(OwnPage):
    page, exclude = "availability", ("available_from",)


@revises(Product)
class NotesPage(OwnPage):
    page, exclude = "notes", ("notes",)
