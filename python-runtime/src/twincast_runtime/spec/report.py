"""The report flow. Every pattern here ignores case, but for those of `People`."""

from __future__ import annotations

from typing import NotRequired, TypeAlias, TypedDict

from .requests import Model
from .templates import TextTemplate

ValuePath: TypeAlias = list[str | int]
"""A path into a tool's value. Text that is met on the way is read as JSON."""


class PlainRequest(TypedDict):
    """What the model is sent instead for a request that matches `pattern`."""

    pattern: str
    system: str
    question: TextTemplate


class Rewriting(TypedDict):
    """How a request for a report becomes a question about data.

    The scope of `question` has `caller`, `earlier` and `request`. A reply that matches `declined`
    says that no report was asked for after all. Otherwise `instruction` is added to the prompt.
    """

    trigger: str
    system: str
    question: TextTemplate
    plain: NotRequired[PlainRequest]
    earlier_messages: int
    declined: str
    instruction: str


class RowRules(TypedDict):
    """Where a report's rows come from. A row with a `markup_key` or `markup_cell` is not data.

    `failure` words the stop `no_rows` after a call that failed. Its scope has `tool` and `cause`.
    """

    sources: list[str]
    places: list[ValuePath]
    columns: list[str] | None
    markup_key: str
    markup_cell: str
    failure: NotRequired[TextTemplate]


class ReportColumn(TypedDict):
    """What the workflow says of a column. An engine only passes it on to the renderer."""

    field: str
    label: NotRequired[str]
    kind: NotRequired[str]
    total: NotRequired[str]


class People(TypedDict):
    """How to find the people in a text.

    Two identifiers have one form if they differ only in what matches `individual`. A `titled` name
    is surely a person's. An `owner`, to whom the data is said to belong, may as well be a company.
    A name that matches `in_title` must come from the question or the rows.
    """

    identifier: str
    individual: str
    titled: str
    owner: str
    in_title: NotRequired[str]


class Titling(TypedDict):
    """How a report gets its title.

    The scope of `question` has `caller`, `question`, `count` and `rows`. What matches `noise` is
    removed, in order. A title that then matches `refused` is not used.
    """

    system: str
    question: TextTemplate
    rows: int
    noise: list[str]
    refused: str
    characters: int
    people: NotRequired[People]


class Renderer(TypedDict):
    """The tool that makes the page, which is at one of `places` in its value.

    `named` is false where the compiler chose the tool.
    """

    tool: str
    argument: str
    named: bool
    places: list[ValuePath]
    media_type: str


class Phrases(TypedDict):
    """Fixed text for requests that match `language`. `notice` sees `title` and `count`."""

    language: str
    title: str
    notice: TextTemplate
    empty: str
    limitation: str
    partial: str


class ReportFlow(TypedDict):
    """How an agent makes a report.

    `model` offers no tools. The last of `phrases` matches every request. `markup` finds HTML and
    tables in a model's text, and `text_characters` bounds each quoted text.
    """

    model: Model
    category: str
    markup: str
    text_characters: int
    rewriting: Rewriting
    rows: RowRules
    columns: NotRequired[list[ReportColumn]]
    titling: Titling
    renderer: Renderer
    phrases: list[Phrases]
