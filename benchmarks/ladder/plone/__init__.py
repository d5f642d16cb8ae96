"""Plone with its Classic UI, a CMS: Zope pages with Bootstrap, TinyMCE and jQuery widgets."""
