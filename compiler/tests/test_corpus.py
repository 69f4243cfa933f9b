"""What an embedded `rag` tool finds in files as people save them, and what it refuses."""

import json
import math
import unicodedata

import pytest
from support.corpora import corpus_of, freeze, texts

from twincast.diagnostics import WorkflowError
from twincast_runtime.values.corpus import WholeIndex, search_corpus
from twincast_runtime.values.work import finish

FILES = {
    "docs/a.md": "# Refunds\n\nWithin 30 days.\n\n## 환불\n\n```\n# code\n```\n",
    "docs/b.txt": "Open daily.\n\nClosed on holidays.\n",
    "docs/deep/c.jsonl": '{"text": "One"}\n{"text": "Two", "title": "T", "source": 7}\n',
}


def test_each_passage_has_its_headings_and_a_relative_source(tmp_path):
    assert corpus_of(freeze(tmp_path, FILES))["passages"] == [
        ["docs/a.md", "Refunds\n\nWithin 30 days."],
        ["docs/a.md", "Refunds > 환불\n\n```\n# code\n```"],
        ["docs/b.txt", "Open daily.\n\nClosed on holidays."],
        ["docs/deep/c.jsonl", "One"],
        ["7", "T\n\nTwo"],
    ]


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (
            "Intro\n# C# #\none\n### D\ntwo\n## E\nthree",
            ["Intro", "C#\n\none", "C# > D\n\ntwo", "C# > E\n\nthree"],
        ),
        ("Top\n===\none\n\nSub\n---\ntwo", ["Top\n\none", "Top > Sub\n\ntwo"]),
        ("one\n\n---\n\n- item\n---\n#tag", ["one\n\n---\n\n- item\n---\n#tag"]),
        ("---\ntitle: x\n---\n# A\none", ["A\n\none"]),
        ("````\n```\n# in\n````\n# Out\none", ["````\n```\n# in\n````", "Out\n\none"]),
        ("# Closed on Sunday\n# A\none", ["Closed on Sunday", "A\n\none"]),
    ],
)
def test_markdown_is_cut_at_its_headings_and_nowhere_else(tmp_path, markdown, expected):
    assert texts(tmp_path, markdown) == expected


@pytest.mark.parametrize("unit", ["A paragraph ends.\n\n", "A sentence ends. ", "가"])
def test_a_long_section_is_cut_between_units_and_loses_nothing(tmp_path, unit):
    pieces = [text.removeprefix("Title\n\n") for text in texts(tmp_path, "# Title\n" + unit * 4000)]
    assert all(len(piece) <= 1500 and piece.endswith(unit.strip()) for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(unit.split()) * 4000


def test_how_the_files_were_saved_does_not_change_the_snapshot(tmp_path):
    clean = FILES | {"docs/환불.md": "Text"}
    saved = {
        unicodedata.normalize("NFD", name): "\ufeff" + (text + "\n \n").replace("\n", "\r\n")
        for name, text in reversed(clean.items())
    }
    saved |= {"docs/.DS_Store": b"\0\xff", "docs/empty.md": ""}
    globs = ["DOCS\\deep\\*.JSONL", "./docs/*", "docs/a.md"]
    assert freeze(tmp_path / "a", saved, globs).text == freeze(tmp_path / "b", clean).text


@pytest.mark.parametrize("on_disk", ["NFC", "NFD"])
@pytest.mark.parametrize("typed", ["NFC", "NFD"])
def test_names_match_as_people_see_them(tmp_path, on_disk, typed):
    wanted = ["[2024] 자료/환불.MD", "docs/[공지] 배송.md", "docs/b1.md", "docs/Été.txt"]
    others = ["docs/공사.md", "docs/c1.md", "docs/~$a.docx", "docs/._a.pdf", "docs/Thumbs.db"]
    files = {unicodedata.normalize(on_disk, name): "Text" for name in wanted + others}
    globs = ["[2024] 자료\\환?.md", "docs/[공지]*", "docs/[ab]1.md", "**/éTÉ.*", "docs/*[!d]"]
    frozen = freeze(tmp_path, files, [unicodedata.normalize(typed, glob) for glob in globs])
    assert corpus_of(frozen)["passages"] == [[name, "Text"] for name in wanted]


def test_a_link_back_to_a_folder_above_is_not_followed(tmp_path):
    (tmp_path / "docs").mkdir()
    for name in ("here", "again"):
        (tmp_path / "docs" / name).symlink_to(".", target_is_directory=True)
    assert corpus_of(freeze(tmp_path, {"docs/z.md": "Z"}))["passages"] == [["docs/z.md", "Z"]]


SHORT = [
    "제주는 섬으로 유명하다",
    "돈까지 잃었다",
    "옷과 신발",
    "배로 간다",
    "사과 한 개",
    "사 년 뒤",
    "我的猫喜欢吃鱼",
    "犬が好きです",
    "京都の寺",
    "東京の駅",
    "ｶﾞｲﾄﾞﾌﾞｯｸ",
    "팀별로 키운 소였던",
]


@pytest.fixture(scope="module")
def short_words(tmp_path_factory):
    lines = "".join(json.dumps({"text": text}) + "\n" for text in SHORT)
    return corpus_of(freeze(tmp_path_factory.mktemp("short"), {"docs/a.jsonl": lines}))


@pytest.mark.parametrize(
    ("query", "found"),
    [
        *[("섬", 0), ("섬만", 0), ("섬에서", 0), ("돈", 1), ("옷", 2), ("배", 3), ("배와", 3)],
        *[("사과", 4), ("사", 5), ("猫", 6), ("猫怕什么", 6), ("犬について", 7)],
        *[("東京", 9), ("東京駅", 9), ("ガイド", 10), ("ﾌﾞｯｸ", 10), ("팀", 11), ("소", 11)],
    ],
)
def test_a_short_word_finds_its_passage_and_no_other(short_words, query, found):
    assert [hit["text"] for hit in finish(search_corpus(WholeIndex(short_words), query, 9))] == [
        SHORT[found]
    ]


def test_an_index_without_short_words_is_searched_by_pairs_alone(short_words):
    earlier = {key: value for key, value in short_words.items() if key != "short_words"}
    assert finish(search_corpus(WholeIndex(earlier), "섬까지는 猫怕什么", 9)) == finish(
        search_corpus(WholeIndex(earlier), "까지", 9)
    )


def test_tools_with_the_same_passages_share_one_index(tmp_path):
    spec = freeze(tmp_path, FILES, "docs/*.md", "docs/a.*", "docs/*.txt").spec
    assert len(spec["corpora"]) == 2
    assert list(spec)[-1] == "corpora"


def test_scores_are_those_of_bm25(tmp_path):
    documents = ["cat cat dog", "cat bird bird bird fish", "dog", "fish fish"]
    lines = "".join(json.dumps({"text": text}) + "\n" for text in documents)
    corpus = corpus_of(freeze(tmp_path, {"docs/pets.jsonl": lines}))

    def weight(term, words):
        having = sum(term in text.split() for text in documents)
        rarity = math.log(1 + (4 - having + 0.5) / (having + 0.5))
        count = words.count(term)
        return rarity * count * 2.2 / (count + 1.2 * (0.25 + 0.75 * len(words) / 2.75))

    scores = {
        text: weight("cat", text.split()) + weight("bird", text.split()) for text in documents
    }
    hits = finish(search_corpus(WholeIndex(corpus), "cat bird", 9))
    assert [hit["text"] for hit in hits] == [documents[1], documents[0]]
    assert all(hit["score"] == pytest.approx(scores[hit["text"]], abs=0.001) for hit in hits)


@pytest.mark.parametrize(
    ("name", "content", "code", "line"),
    [
        ("a.jsonl", '{"text": "ok"}\n\n{"text": "cut', "invalid-record", 3),
        ("a.jsonl", '{"body": "no text"}', "invalid-record", 1),
        ("a.txt", "one\n환불".encode("cp949"), "not-utf-8", 2),
        ("a.txt", b"Fixed\nwidth\0", "not-utf-8", 2),
        ("a.txt", "one".encode("utf-16-le"), "not-utf-8", 1),
    ],
)
def test_a_bad_file_is_named_with_its_line(tmp_path, name, content, code, line):
    with pytest.raises(WorkflowError) as raised:
        freeze(tmp_path, {f"docs/{name}": content})
    [mistake] = raised.value.diagnostics
    assert (mistake.code, mistake.file, mistake.line) == (code, str(tmp_path / "docs" / name), line)


@pytest.mark.parametrize(("size", "code"), [(0, "empty-corpus"), (32 * 2**20 + 1, "too-large")])
def test_a_corpus_with_nothing_or_too_much_is_refused(tmp_path, size, code):
    for name in ("a.txt", "b.txt"):
        with (tmp_path / name).open("wb") as file:
            file.truncate(size)
    with pytest.raises(WorkflowError) as raised:
        freeze(tmp_path, {}, "*.txt")
    assert [mistake.code for mistake in raised.value.diagnostics] == [code]


@pytest.mark.parametrize(
    "key",
    [
        "https://me:a1a1@example.com",
        *(start + "a1" * 15 for start in ("sk-", "rk_live_", "ghp_", "github_pat_", "glpat-")),
        *(start + "a1" * 18 for start in ("hf_", "xoxb-", "AIza", "Bearer ", "eyJ12345678.eyJ")),
        *(start + "A1" * 8 for start in ("AKIA", "ASIA")),
        "-----BEGIN " + "PRIVATE KEY-----",
    ],
)
def test_what_looks_like_a_key_gets_a_warning_that_does_not_repeat_it(tmp_path, key):
    [warning] = freeze(tmp_path, {"docs/a.md": f"Sign in at https://a\nwith {key}."}).warnings
    assert (warning.code, warning.line) == ("literal-credential", 2)
    assert "a1a1" not in str(warning)
