"""What requests are read by, beside each recipe: confirmed wordings, and the names on its site."""
