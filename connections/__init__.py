"""Reaching a site from an office: through its proxy, and with its certificates."""
