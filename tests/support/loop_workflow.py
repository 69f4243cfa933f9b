"""A workflow that only computes: it repeats a sub-workflow that has no effect."""

from twincast.snapshot import load_snapshot

_SAME = "{twincast: 1, name: same, version: 1.0.0, graph: {nodes: {it: {value: x}}, output: x}}"
_LOOP = """
twincast: 1
name: NAME
version: 1.0.0
tools:
  same: {description: Does nothing., workflow: same.yaml}
graph:
  nodes:
    again: {tool: same, with: {input: x}, repeat: {until: {at: last, const: y}, max: COUNT}}
  output: done
"""


def write_loop(folder, name, count, more=""):
    (folder / "same.yaml").write_text(_SAME, encoding="utf-8")
    text = _LOOP.replace("NAME", name).replace("COUNT", str(count)) + more
    (folder / "workflow.yaml").write_text(text, encoding="utf-8")
    return load_snapshot(folder)
