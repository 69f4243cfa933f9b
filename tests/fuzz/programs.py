"""Small programs for code tools, nodes and criteria. Some fail, always or for some arguments."""

# Each takes `text`.
_STEPS = {
    "python": (
        "def main(text):\n    words = str(text).split()\n"
        "    items = [{'sku': word, 'qty': len(word)} for word in words[:4]]\n"
        "    return {'items': items, 'total': len(words) / 3, 'done': True, 'status': text}\n",
        "def main(text):\n    return {'2': 2**70, '1': [1.0, 1e21], 'status': str(text).upper()}\n",
        "def main(text):\n    return {'total': 100 // (len(str(text)) % 3)}\n",
        "def main(text):\n    raise ValueError(text)\n",
        "def main(text):\n    return {text} if len(str(text)) % 2 else None\n",
        "import random\n\ndef main(text):\n    return {'total': random.randrange(200)}\n",
    ),
    "javascript": (
        "export function main({text}) { const words = String(text).split(' ').slice(0, 4);"
        " return {items: words.map((sku) => ({sku, qty: sku.length})), total: 100, done: true}; }",
        "export async function main({text}) { return {status: String(text).slice(0, 3)}; }",
        "export function main({text}) { return {total: 1 / (String(text).length % 3)}; }",
        "export function main({text}) { if (/A-1/.test(text)) throw text; return new Date(); }",
        "export function main({text}) { return {total: Math.random() * 200, status: text}; }",
    ),
}
# Each takes `doc`, which is a file.
_REWRITES = {
    "python": (
        "def main(doc):\n    return {**doc, 'text': doc.get('text', doc['name']).upper()}\n",
        "def main(doc):\n    return [doc, {**doc, 'name': 'b/' + doc['name'][::-1]}]\n",
    ),
    "javascript": (
        "export function main({doc}) { return {...doc, name: doc.name.slice(0, 1)}; }",
        "export function main({doc}) { return {a: doc, size: doc.data.length, text: doc.text}; }",
    ),
}
_CRITERIA = {
    "python": (
        "def main(output, input):\n    return len(str(output)) > len(str(input))\n",
        "def main(output, input):\n    return len(output) % 4 / 2\n",
    ),
    "javascript": (
        "export function main(output, input) { return JSON.stringify(output).length % 3 / 2; }",
        "export function main(output) { return output.includes('refund'); }",
    ),
}


def step(dice):
    return _program(dice, _STEPS) | dice.some(0.2, timeout=30, memory=128)


def rewrite(dice):
    return _program(dice, _REWRITES)


def criterion(dice):
    return _program(dice, _CRITERIA) | dice.some(0.5, reason="Say more.")


def draws_at_random(snapshot_text):
    """Such a program's numbers follow from its step, which `concurrency` changes."""
    return "random.randrange" in snapshot_text or "Math.random" in snapshot_text


def _program(dice, sources):
    language = dice.choice(list(sources))
    return {language: dice.choice(sources[language])}
