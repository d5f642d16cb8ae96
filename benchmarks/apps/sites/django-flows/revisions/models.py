"""Where the new fields are kept, since the shop's own tables stay as they are."""

from django.db import models


class Taxation(models.Model):
    product = models.OneToOneField("shop.Product", models.CASCADE)
    tax_class = models.CharField(max_length=20)


class PriceChange(models.Model):
    product = models.ForeignKey("shop.Product", models.CASCADE)
    reason = models.CharField(max_length=200)


class CreditCheck(models.Model):
    order = models.OneToOneField("shop.Order", models.CASCADE)
