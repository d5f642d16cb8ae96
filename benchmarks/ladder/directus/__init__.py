"""Directus, as a small wholesaler's back office: Vue."""
