"""The templates of the pages, in which all text is escaped."""

import jinja2

from imbal.report.pictures import Picture
from imbal.tables.formats import html_block


def template(name: str) -> jinja2.Template:
    loader = jinja2.PackageLoader("imbal.report", ".")
    templates = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    templates.filters["html_block"] = html_block
    templates.tests["picture"] = lambda block: isinstance(block, Picture)
    return templates.get_template(name)
