from django.conf import settings
from django.db import models
from django.http import HttpResponse
from django.utils.html import format_html
from wagtail.snippets.models import register_snippet

if settings.OLD:
    from wagtail.admin.edit_handlers import FieldPanel
    from wagtail.core.fields import RichTextField
    from wagtail.core.models import Page
else:
    from wagtail.admin.panels import FieldPanel
    from wagtail.fields import RichTextField
    from wagtail.models import Page


class Plain:
    def serve(self, request, *_):
        return HttpResponse(format_html("<!doctype html><title>{0}</title><h1>{0}</h1>", self.title))

    serve_preview = serve


class HomePage(Plain, Page):
    pass


class BlogPage(Plain, Page):
    intro = models.CharField(max_length=250, blank=True)
    body = RichTextField(blank=True)
    content_panels = [*Page.content_panels, FieldPanel("intro"), FieldPanel("body")]  # noqa: RUF012


@register_snippet
class Author(models.Model):
    name = models.CharField(max_length=100)
    email = models.EmailField(blank=True)

    def __str__(self):
        return self.name
