"""Freezes a workflow whose only tools search the files that a test gives."""

import json

from twincast.snapshot import load_snapshot

WORKFLOW = """\
twincast: 1
name: library
version: 1.0.0
model: {provider: openai-compatible, name: m, base_url: "${LLM_URL}"}
prompt: Answer.
tools:
"""


def freeze(folder, files, *globs):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    tools = [
        f"  find{number}: {{rag: {{files: {json.dumps(glob)}}}}}\n"
        for number, glob in enumerate(globs or ["docs/**/*"])
    ]
    (folder / "workflow.yaml").write_text(WORKFLOW + "".join(tools))
    return load_snapshot(folder)


def corpus_of(frozen):
    [corpus] = frozen.spec["corpora"].values()
    return corpus


def texts(folder, content, name="docs/a.md"):
    return [text for _, text in corpus_of(freeze(folder, {name: content}))["passages"]]


# Letters of many scripts, with those that have a rule of their own or an odd place in Unicode.
SCRIPTS = [
    "abdeginsy",
    "ABEIST019",
    "éßİǅΣςдД\u0301",
    "ＡｂＣ①½ﬁ㈱ｶﾞ",
    "책섬옷사과은을도으로까지만\u1100\u1161\u11a8ㆍ",
    "猫東京都の\u3005\ufa0e\ufa70\uf900\U00020000\U0002a6d6",
    "ประกันำ",
    "\U00010400\U00010428\ufb50\ufe80\u0870",
]
BREAKS = [
    " ",
    " ",
    " ",
    "",
    "",
    "\n",
    ". ",
    "，",
    "\u00a0",
    "\ufe0f",
    '"\\',
    "\0",
    "😀",
    "\U000e0041",
]
WORDS = [
    "the",
    "shipping",
    "ships",
    "policies",
    "constructor",
    "섬으로",
    "옷과",
    "책은",
    "__proto__",
]


def random_text(chance, words):
    def word():
        if chance.random() < 0.2:
            return chance.choice(WORDS)
        return "".join(chance.choices(chance.choice(SCRIPTS), k=chance.choice([1, 2, 2, 3, 8, 9])))

    return "".join(word() + chance.choice(BREAKS) for _ in range(words))


def random_records(chance, count):
    """The text of a JSON Lines file, a part of whose passages are from a PDF."""
    records = (
        {"text": random_text(chance, chance.randint(1, 40)), "source": f"{number}{end}"}
        for number, end in enumerate(chance.choices([".md", ".PDF"], k=count))
    )
    return "\n".join(map(json.dumps, records))
