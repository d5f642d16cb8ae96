"""pretix, a ticket shop: Django pages with Bootstrap and jQuery widgets."""
