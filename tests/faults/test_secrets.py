"""Planted secrets, echoed by a model, a service and a child, end up nowhere."""

import json
import tarfile
import time
import zipfile

from faults.servers import PATIENCE, ending
from faults.service import seeded, spellings


def test_the_search_finds_half_of_any_spelling(leaks, secrets):
    assert all(leaks(text[: len(text) // 2]) for text in spellings(secrets["TOKEN"]))


def test_neither_package_holds_a_secret(packages, leaks):
    with zipfile.ZipFile(packages.release.wheel) as wheel:
        files = [wheel.read(name) for name in wheel.namelist()]
    with tarfile.open(packages.release.tarball) as tarball:
        files += [tarball.extractfile(member).read() for member in tarball if member.isfile()]
    text = b"".join(files).decode(errors="replace")
    assert "LLM_KEY" in text
    assert leaks(text) == []


def test_an_echoed_secret_reaches_no_output_file_or_model(twins, service, secrets, leaks):
    generator = seeded("echoes")
    service.prompts.clear()
    printed = [(server.folder / "stdout").stat().st_size for server in twins.servers]
    calls = [
        ["fetch", {"how": "echo", "size": 200}],
        ["fetch", {"how": "echo", "size": 403}],
        ["fetch", {"how": "echo_at_the_cut", "size": 50_000 - generator.randint(20, 30)}],
        ["act", {"how": "echo"}],
    ]
    plans = [
        *({"calls": [call]} for call in calls),
        {"how": "echo_in_pieces", "size": generator.randint(1, 7)},
        {"how": "echo", "size": 401},
    ]
    for plan in plans:
        assert "[secret]" in json.dumps(twins.run(plan, session="kept")), plan
    paused = {"calls": [*calls, ["pay", {"how": "well"}]], "pasted": secrets["TOKEN"]}
    for result in twins.results(twins.start(json.dumps(paused), session="kept")):
        assert ending(result) == ("approval_required", "approval_required")

    assert leaks(json.dumps(service.prompts)) == []
    for server, start in zip(twins.servers, printed, strict=True):
        wait_for_logs(server.folder / "stderr", 2)
        conversation, journal = sorted((server.folder / "state").rglob("*.jsonl"))
        outputs = {path: path.read_bytes() for path in (conversation, journal)}
        outputs["stderr"] = (server.folder / "stderr").read_bytes()
        outputs["stdout"] = (server.folder / "stdout").read_bytes()[start:]
        for place, content in outputs.items():
            assert b"[secret]" in content, place
            assert leaks(content.decode()) == [], place


def test_no_secret_is_missed_in_a_reply_that_is_searched_in_turns(twins):
    assert twins.use("fetch", how="echoes_back_to_back", size=2000) == ("ok", "🙂[secret]" * 2000)


def wait_for_logs(path, count):
    """A child's log travels apart from its answer, and may arrive after it."""
    deadline = time.monotonic() + PATIENCE
    while path.read_bytes().count(b"end of the log") < count:
        assert time.monotonic() < deadline
        time.sleep(0.05)
