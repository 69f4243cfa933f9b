"""What one snapshot can reach that an earlier one could not.

A change counts unless it is known to be harmless. So a guard whose condition or pattern was
rewritten counts as lost, even if the new one is stricter.
"""

import re
from collections.abc import Iterator, Sequence

from ..phrases import named, printable
from .destinations import ANY_HOST, ANY_PATH, Request
from .guards import APPROVE, Rule
from .survey import Call, Reach

_PLACEHOLDER = re.compile(r"\{\{.*?\}\}")


def widenings(old: Reach, new: Reach) -> list[str]:
    """One sentence for each way in which `new` reaches further."""
    finders = (_requests, _disclosures, _servers, _calls, _general_rules, _contents)
    return list(dict.fromkeys(printable(each) for find in finders for each in find(old, new)))


def _requests(old: Reach, new: Reach) -> Iterator[str]:
    hosts = {request.host for request in old.requests}
    for request, by in new.requests.items():
        if any(_includes(earlier, request) for earlier in old.requests):
            continue
        earlier = [str(each) for each, names in old.requests.items() if set(by) & set(names)]
        host = "" if request.host in hosts else " The host is new."
        yield f"{named(by)} can now send {request}{_before(earlier)}.{host}"


def _includes(earlier: Request, request: Request) -> bool:
    if earlier.method != request.method:
        return False
    if earlier.path == request.path == ANY_PATH:
        is_below = earlier.host.startswith("*.") and request.host.endswith(earlier.host[1:])
        return is_below or earlier.host in (ANY_HOST, request.host)
    return _shape(str(earlier)) == _shape(str(request))


def _disclosures(old: Reach, new: Reach) -> Iterator[str]:
    for each in new.disclosures:
        earlier = [it for it in old.disclosures if it.variable == each.variable]
        places = {_kind_of(it.place) for it in earlier if it.to == each.to}
        noun = "secret" if each.secret else "variable"
        if not places:
            hosts = sorted({it.to for it in earlier})
            yield f"The {noun} `{each.variable}` now goes to {each.to}{_before(hosts)}."
        elif each.secret and _kind_of(each.place) not in {*places, "header"}:
            yield f"The secret `{each.variable}` now goes to {each.to} in the {each.place}."
        if not each.secret and any(it.secret for it in earlier):
            yield f"`{each.variable}` is no longer a secret, so replies may show it."
        if each.scope != "caller" and any(it.scope == "caller" for it in earlier):
            yield f"`{each.variable}` is now the operator's, where each caller had their own."


def _kind_of(place: str) -> str:
    """A service takes a header as a credential, but may store or show what is in a body or URL."""
    return place.partition(" ")[0]


def _servers(old: Reach, new: Reach) -> Iterator[str]:
    for command, by in new.commands.items():
        if command not in old.commands:
            earlier = [f"`{each}`" for each, names in old.commands.items() if set(by) & set(names)]
            yield f"The workflow now starts `{command}`{_before(earlier)}."
    gone = [pin for pin in old.server_packages if pin not in new.server_packages]
    for pin in new.server_packages:
        if pin not in old.server_packages:
            yield f"An MCP server now comes from {pin}{_before(gone)}."
    for server, tools in new.server_tools.items():
        if added := [tool for tool in tools if tool not in old.server_tools.get(server, [])]:
            yield f"The workflow can now call {named(added)} of the MCP server {server}."


def _calls(old: Reach, new: Reach) -> Iterator[str]:
    """A tool is compared with its namesake, and with the tools that did the same.

    Several tools may share an endpoint, as with GraphQL. A request that none of them sent could be
    any of theirs, so it must have the guards of them all.
    """
    for call in new.calls:
        namesakes = [each for each in old.calls if each.name == call.name]
        alike = [each for each in old.calls if _shape(each.does) == _shape(call.does)]
        twins = [each for each in alike if _shape(each.content) == _shape(call.content)]
        known = twins or [each for each in alike if each in namesakes]
        if call.writes and not any(each.writes for each in known):
            unasked = "" if APPROVE in call.rules else ", with no approval of each call"
            yield f"`{call.name}` can now write with {call.does}{unasked}."
        yield from _least_lost(namesakes, call)
        if twins:
            yield from _least_lost(twins, call)
        else:
            yield from (loss for each in alike for loss in _losses(each, call))


def _least_lost(earlier: Sequence[Call], call: Call) -> list[str]:
    """What the least guarded of them could do is nothing new."""
    return min((list(_losses(each, call)) for each in earlier), key=len, default=[])


def _losses(earlier: Call, call: Call) -> Iterator[str]:
    owner = f"`{call.name}`"
    if earlier.writes and not call.writes and _shape(earlier.does) == _shape(call.does):
        yield f"{owner} now counts as read-only, though it still does {call.does}."
    yield from _lost_rules(owner, earlier.rules, call.rules)
    # A tool that stays in its workflow loses what is around it only as that workflow does.
    if earlier.name.rpartition("/")[0] == call.name.rpartition("/")[0]:
        return
    for rule in earlier.around:
        if not any(each.covers(rule) for each in (*call.rules, *call.around)):
            yield f"{owner} does what `{earlier.name}` did, outside the guard `{rule}`."
    if call.name.count("/") > earlier.name.count("/"):
        for rule in (each for each in (*earlier.rules, *earlier.around) if each.counts):
            yield f"{owner} is now in a sub-workflow, where `{rule}` starts again at each call."


def _general_rules(old: Reach, new: Reach) -> Iterator[str]:
    """A sub-workflow under a new path is compared with the one that had its name."""
    does = {f"{call.name}/": call.does for call in new.calls}
    paths = {call.does: f"{call.name}/" for call in reversed(old.calls)}
    for path, rules in new.general_rules.items():
        earlier = path if path in old.general_rules else paths.get(does[path], path)
        owner = f"`{path.removesuffix('/')}`" if path else "The workflow"
        yield from _lost_rules(owner, old.general_rules.get(earlier, ()), rules)


def _lost_rules(owner: str, earlier: Sequence[Rule], rules: Sequence[Rule]) -> Iterator[str]:
    for lost in earlier:
        if any(rule.covers(lost) for rule in rules):
            continue
        left = [f"`{rule}`" for rule in rules if rule.kind == lost.kind and rule not in earlier]
        if left:
            yield f"{owner} has the guard {', '.join(left)} in place of `{lost}`."
        elif lost == APPROVE:
            yield f"{owner} no longer needs approval."
        else:
            yield f"{owner} has lost the guard `{lost}`."


def _contents(old: Reach, new: Reach) -> Iterator[str]:
    """Code reaches nothing by itself, so a new step counts and an edited one does not."""
    steps = {name for names in old.code.values() for name in names}
    for program, by in new.code.items():
        if program not in old.code and (added := [name for name in by if name not in steps]):
            yield f"The workflow has new {program.language} code in {named(added)}."
    if added := [name for name in new.functions if name not in old.functions]:
        yield f"The workflow can now call {named(added)} of the application."
    if added := [name for name in new.files if name not in old.files]:
        yield f"The packages now carry {named(added)}."


def _shape(text: str) -> str:
    """Without the names of arguments, which do not change where a request can go."""
    return _PLACEHOLDER.sub("{{}}", text)


def _before(earlier: Sequence[str]) -> str:
    return f" (before: {', '.join(earlier)})" if earlier else ""
