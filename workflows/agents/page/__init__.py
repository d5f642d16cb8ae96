"""Working a site's pages with no recipe."""
