"""Random graphs whose edges are known, and the faults that a drawing's geometry may have."""

import json
import random
from itertools import combinations, count, pairwise

NAMES = ["look", "주문_조회_결과를_고객에게_안내", "a_name_that_is_far_too_long_for_one_line", "n"]
PORTS = ["yes", "국내_배송", "a_port_with_a_rather_long_name_too"]


def write_workflow(folder, name="flow", **keys):
    path = folder / f"{name}.yaml"
    workflow = {"twincast": 1, "name": name, "version": "1.0.0", "description": "Works.", **keys}
    path.write_text(json.dumps(workflow, ensure_ascii=False), encoding="utf-8")
    return path


def random_graph(seed, size):
    """A `graph` section of `size` nodes, and its edges as (source, target, label, is needed).

    A block's output is called `BLOCK/output` there.
    """
    dice, numbers, edges = random.Random(seed), count(), set()

    def reading(target, seen, item_of):
        names = dice.sample(seen[-8:], min(len(seen), dice.choice([0, 1, 1, 1, 2, 3])))
        names += [name for name in ("input", item_of and "item") if name and dice.random() < 0.3]
        texts = []
        for name in names:
            is_needed = dice.random() < 0.8
            texts.append(f"{{{{ {name}{'' if is_needed else ' | default(0)'} }}}}")
            source, label = (item_of, "item") if name == "item" else (name, "")
            edges.add((source, target, label, is_needed))
        return texts

    def section(size, outer, block, depth):
        nodes, seen, routes = {}, list(outer), []
        while size > 0:
            name, kind = f"{dice.choice(NAMES)}{next(numbers)}", dice.random()
            size -= 1
            node = nodes[name] = {}
            if routes and dice.random() < 0.6:
                route, port = dice.choice(routes[-2:]), dice.choice([*PORTS, "otherwise"])
                node["after"] = f"{route}.{port}"
                edges.add((route, name, port, True))
            if kind < 0.15:
                node["route"] = {port: {"at": "input.kind", "const": port} for port in PORTS}
                edges.add(("input", name, "", True))
                routes.append(name)
                continue
            if kind < 0.25 and len(seen) > 1:
                node["first"] = dice.sample(seen[-5:], 2)
                edges.update((choice, name, "", False) for choice in node["first"])
            elif kind < 0.35 and depth < 3 and size > 1:
                inner = dice.randint(1, min(size, 7))
                size -= inner
                node |= {"each": "input.items", "graph": section(inner, seen, name, depth + 1)}
                edges.add(("input", name, "", True))
            else:
                node["value"] = reading(name, seen, block)
            seen.append(name)
        output = reading(f"{block}/output" if block else "output", seen, block)
        return {"nodes": nodes, "output": output}

    return section(size, [], None, 0), edges


def faults_of(drawing):
    """Each way in which a drawing hides something, or shows an edge that is not there."""
    boxes = {placed.box.id: placed.area for placed in drawing.boxes}
    labels = {line.arrow: line.label_area for line in drawing.arrows if line.label_area}
    solid = [*boxes.items(), *labels.items()]
    for (one, first), (other, second) in combinations(solid, 2):
        if _overlap(first, second):
            yield f"{one} overlaps {other}"
    for name, area in [*solid, *drawing.frames.items()]:
        if not is_within(area, (0, 0, drawing.width, drawing.height)):
            yield f"{name} is out of the picture"
        for frame in drawing.frames.values():
            if _overlap(area, frame) and not (is_within(area, frame) or is_within(frame, area)):
                yield f"{name} lies across a frame"
    yield from _faults_of_arrows(drawing.arrows, solid, boxes | drawing.frames)


def is_within(inner, outer, slack=0.5):
    (x, y, width, height), (left, top, across, down) = inner, outer
    fits_across = left - slack <= x and x + width <= left + across + slack
    return fits_across and top - slack <= y and y + height <= top + down + slack


def _faults_of_arrows(lines, solid, ends):
    segments = [(line.arrow, _spanned(*pair)) for line in lines for pair in pairwise(line.points)]
    for line in lines:
        for point, end in zip((line.points[0], line.points[-1]), line.arrow[:2], strict=True):
            if not is_within((*point, 0, 0), ends[end], slack=1.5):
                yield f"{line.arrow} does not reach {end}"
    for arrow, segment in segments:
        for name, area in solid:
            # Arrows that share a trunk have the same label, so it may lie on any of them.
            is_own_label = isinstance(name, tuple) and name[::2] == arrow[::2]
            if not is_own_label and _overlap(segment, area):
                yield f"{arrow} runs behind {name}"
    for (one, first), (other, second) in combinations(segments, 2):
        if one.source != other.source and _run_together(first, second):
            yield f"{one} runs along {other}"


def _spanned(start, end):
    return min(start.x, end.x), min(start.y, end.y), abs(start.x - end.x), abs(start.y - end.y)


def _overlap(one, other):
    return all(
        one[axis] + 0.5 < other[axis] + other[axis + 2]
        and other[axis] + 0.5 < one[axis] + one[axis + 2]
        for axis in (0, 1)
    )


def _run_together(one, other):
    shared = [
        min(one[axis] + one[axis + 2], other[axis] + other[axis + 2]) - max(one[axis], other[axis])
        for axis in (0, 1)
    ]
    return min(shared) > -1 and max(shared) > 2
