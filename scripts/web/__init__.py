"""Machines as one web page that runs their logic. `page` has what runs in the browser."""

from .export import shelf_to_html, to_html

__all__ = ["shelf_to_html", "to_html"]
