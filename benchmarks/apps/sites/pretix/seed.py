"""Create and fill the database, given the organiser's login. pretix's own Python runs this."""

import sys
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import django
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django_scopes import scopes_disabled
from sample import EVENT, ORDERS, PRODUCTS, QUOTAS, VOUCHERS

django.setup()
# Tables come straight from the models, as hundreds of migrations take minutes.
settings.MIGRATION_MODULES = {app.label: None for app in apps.get_app_configs()}
call_command("migrate", run_syncdb=True)

with scopes_disabled():
    # The models can be imported only once Django is set up.
    from pretix.base.models import Event, InvoiceAddress, Order, OrderPosition, Organizer, User
    from pretix.base.settings import GlobalSettingsObject

    GlobalSettingsObject().settings.update_check_perform = False
    organizer = Organizer.objects.create(name="Example Events", slug="example")
    team = organizer.teams.create(
        name="Office", all_events=True, all_event_permissions=True, all_organizer_permissions=True
    )
    team.members.add(User.objects.create_user(*sys.argv[1:]))
    opening = datetime(2036, 7, 5, 12, tzinfo=UTC)  # far off, so that no order expires
    event = Event.objects.create(
        organizer=organizer,
        name=EVENT,
        slug="harbour",
        currency="EUR",
        date_from=opening,
        plugins="pretix.plugins.checkinlists",
    )
    event.set_defaults()
    event.get_payment_providers()  # each stores a setting when it is first loaded
    products = {
        name: event.items.create(name=name, default_price=Decimal(price), position=position)
        for position, (name, price) in enumerate(PRODUCTS.items())
    }
    for name, (size, included) in QUOTAS.items():
        event.quotas.create(name=name, size=size).items.set(products[product] for product in included)
    for code, tag in VOUCHERS.items():
        event.vouchers.create(code=code, tag=tag, item=products["Day ticket"])
    for age, (code, (buyer, email, product, paid)) in enumerate(ORDERS.items()):
        price = Decimal(PRODUCTS[product])
        order = Order.objects.create(
            event=event,
            code=code,
            email=email,
            locale="en",
            status=Order.STATUS_PAID if paid else Order.STATUS_PENDING,
            datetime=datetime(2026, 3, 1, 9, tzinfo=UTC) - timedelta(days=age),
            expires=opening,
            total=price,
            sales_channel=organizer.sales_channels.get(identifier="web"),
        )
        InvoiceAddress.objects.create(order=order, name_parts={"_scheme": "full", "full_name": buyer})
        OrderPosition.objects.create(order=order, item=products[product], price=price, positionid=1)
        order.create_transactions(is_new=True)
        if paid:
            order.payments.create(
                provider="manual", amount=price, state="confirmed", payment_date=order.datetime
            )
