"""Small models that are fitted on the library: one finds values, and one reads what a reply does."""
