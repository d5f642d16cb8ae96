"""Finding elements of real pages again, years later, with the product's own scorer."""
