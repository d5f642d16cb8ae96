"""phpMyAdmin, over a small shop's database."""
