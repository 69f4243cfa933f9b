"""Sphinx's settings for `./noxw -s docs`.

The pages are plain Markdown that GitHub shows as it is, and MyST parses them by the same CommonMark
rules. The functions below supply what Sphinx would otherwise want directives in the pages for.
"""

import re
from html import escape
from pathlib import Path

from docutils import nodes
from pygments.lexers.special import TextLexer
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx

project = "twincast"
extensions = ["myst_parser"]

# The source folder is the checkout, so that links to the README and the examples are checked too.
root_doc = "docs/index"
include_patterns = ["*.md", "docs/**.md", "examples/*/README.md"]
exclude_patterns = [".*", "**/node_modules"]

myst_heading_anchors = 6
highlight_language = "text"
smartquotes = False

html_theme = "furo"
html_title = project
html_static_path = ["manual.css", "node_modules/@mermaid-js/tiny/dist/mermaid.tiny.js"]
html_css_files = ["manual.css"]
html_copy_source = False
html_show_copyright = False
html_use_index = False

HEADING = re.compile(r"^#+ ", re.MULTILINE)
LISTED_PAGE = re.compile(r"^- \[(.+?)\]\((.+?)\.md\)", re.MULTILINE)


def add_navigation(app: Sphinx, page: str, source: list[str]) -> None:
    """Make the sidebar from the index's lists. Sphinx then warns of each page that they omit."""
    if page != root_doc:
        return
    for section in HEADING.split(source[0]):
        entries = [f"{title} <{path}>" for title, path in LISTED_PAGE.findall(section)]
        if entries:
            options = [":hidden:", f":caption: {section.splitlines()[0]}"]
            source[0] += "\n".join(["", "```{toctree}", *options, *entries, "```", ""])


def adapt_links(app: Sphinx, document: nodes.document) -> None:
    """A link to a folder leads to its README, as on GitHub, if that is a page of the manual.

    Of a link to any other folder or Markdown file of the checkout, only the text remains.
    """
    here = Path(app.env.doc2path(app.env.docname)).parent
    for link in list(document.findall(pending_xref)):
        target = (here / link["reftarget"]).resolve()
        if link.get("myst_link_uri") and target.is_dir():
            readme = app.env.path2doc(target / "README.md")
            link.attributes.update(refdomain="doc", reftarget=readme, reftargetid=None)
        if link["refdomain"] == "doc" and link["reftarget"] not in app.env.found_docs:
            link.replace_self(link.children)


def mark_diagrams(app: Sphinx, document: nodes.document) -> None:
    """Turn each `mermaid` block into the element that Mermaid looks for."""
    for block in list(document.findall(nodes.literal_block)):
        if block.get("language") == "mermaid":
            element = f'<pre class="mermaid">{escape(block.astext())}</pre>'
            block.replace_self(nodes.raw("", element, format="html"))


def load_mermaid(
    app: Sphinx, page: str, template: str, context: dict[str, str], document: object
) -> None:
    """Mermaid is large, so only a page with a diagram loads it."""
    if '<pre class="mermaid">' in context.get("body", ""):
        app.add_js_file("mermaid.tiny.js")


def setup(app: Sphinx) -> None:
    app.add_lexer("csv", TextLexer)
    app.connect("source-read", add_navigation)
    app.connect("doctree-read", adapt_links)
    app.connect("doctree-read", mark_diagrams)
    app.connect("html-page-context", load_mermaid)
