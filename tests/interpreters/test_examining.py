"""What the interpreters tell the compiler about a source."""

import pytest

from twincast.interpreters import examine


@pytest.mark.parametrize(
    ("language", "source", "place"),
    [
        ("python", "def main():\n    return '한' +", (2, 17)),
        ("python", "x = 1\nreturn x", (2, 1)),
        ("python", "a = '\0'", (1, 1)),
        ("python", "x = " + "-" * 100_000 + "1", (1, 1)),
        ("javascript", "function main() {\n  let x = ;\n}", (2, 11)),
    ],
    ids=range(5),
)
def test_a_syntax_error_has_its_place(language, source, place):
    error = examine(language, source)["syntax_error"]
    assert (error["line"], error["column"]) == place
    assert error["message"]


def test_only_imports_that_would_fail_a_call_are_missing():
    source = """import json, requests
from os import path, nothing
from xml.etree import ElementTree
from . import sibling
try:
    import ujson
except (ImportError, OSError):
    import simplejson
if __name__ == "__main__":
    import pytest
def main():
    import urllib.request
"""
    missing = [tuple(each.values()) for each in examine("python", source)["missing_imports"]]
    assert missing == [
        ("requests", 1),
        ("os.nothing", 2),
        (".", 4),
        ("simplejson", 8),
        ("urllib.request", 12),
    ]


def test_javascript_can_import_nothing():
    found = examine("javascript", "// a\nimport _ from 'lodash';\nexport function main() {}")
    assert found["missing_imports"] == [{"name": "lodash", "line": 2}]
    assert found["main"]["line"] == 3


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("python", "def main(a, /, b, c=1, *, d, e=2): pass", "a:P b:NP c?:NP d:N e?:N"),
        ("python", "def main(old): pass\nasync def main(new): pass", "new:NP"),
        ("python", "import functools\n@functools.cache\ndef main(a): pass", None),
        ("python", "main = len", None),
        ("javascript", "export function main({a, b = 'x, y', c: d, ...rest}) {}", "a:N b?:N c:N"),
        ("javascript", "async function main(text /* , not */, list = []) {}", "text:P list?:P"),
        ("javascript", "function main({a: {b}}) {}", None),
        ("javascript", "function main({'a-b': c}) {}", None),
        ("javascript", "const run = () => 1; export { run as main }", None),
    ],
)
def test_the_parameters_of_main_are_given_where_they_are_plain(language, source, expected):
    def describe(name, required, by_name, by_position):
        return f"{name}{'?' * (not required)}:{'N' * by_name}{'P' * by_position}"

    parameters = examine(language, source)["main"]["parameters"]
    assert (parameters and " ".join(describe(**each) for each in parameters)) == expected


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("python", "while True: pass\nclass Tool:\n    def main(self): pass\nmain()"),
        ("javascript", "for (;;);\n// function main\nfunction outer() { function main() {} }"),
    ],
)
def test_nothing_runs_and_an_inner_main_is_none(language, source):
    assert examine(language, source) == {"syntax_error": None, "missing_imports": [], "main": None}


def test_finding_a_javascript_main_runs_no_statement():
    assert examine("javascript", "for (;;);\nfunction main(a) {}")["main"]["line"] == 2
