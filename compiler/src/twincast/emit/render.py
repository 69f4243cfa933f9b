"""The templates, and the filters that keep a user's text from becoming code or markup."""

import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import jinja2

# Every character that `str.splitlines`, a mail header or JavaScript takes for the end of a line.
BLANKS = re.compile(r"[\x00-\x20\x7f\x85\u2028\u2029]+")
MARKUP = re.compile(r"[\\`*_\[\]<>|&~]|^[#+=-]|(?<=\d)[.)](?= )")


def render(template: str, **scope: object) -> str:
    return _environment().get_template(f"{template}.jinja").render(scope)


def encoded(texts: Mapping[str, str]) -> dict[str, bytes]:
    return {path: text.encode() for path, text in texts.items()}


def literal(text: str) -> str:
    """A JSON string is a string literal in both Python and JavaScript."""
    return json.dumps(text, ensure_ascii=False)


def json_document(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"


def one_line(text: str) -> str:
    return BLANKS.sub(" ", text).strip(" ")


def markdown(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", one_line(text))


def doc_comment(text: str) -> str:
    return "/** " + one_line(text).replace("*/", "*\\/") + " */"


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        literal=literal, markdown=markdown, doc_comment=doc_comment, json_document=json_document
    )
    return environment
