"""verification.json vouches for the bytes that passed, and for no others."""

import json
import shutil

import pytest

from twincast.emit.build import build
from twincast.emit.release import read_built_files
from twincast.snapshot import as_frozen
from twincast.verify.report.verification import (
    NotVerifiedError,
    require_verified,
    write_verification,
)


@pytest.fixture(scope="module")
def passed(desk, tmp_path_factory):
    release = build(desk, tmp_path_factory.mktemp("dist"))
    write_verification(release, read_built_files(release), ok=True, findings={})
    return release


@pytest.fixture
def dist(passed, tmp_path):
    return shutil.copytree(passed.folder, tmp_path / "moved")


def test_the_record_holds_again_only_when_a_build_gives_the_same_bytes(desk, dist):
    build(as_frozen({**desk.spec, "description": "Another."}, desk.folder, []), dist)
    with pytest.raises(NotVerifiedError, match="is about another build"):
        require_verified(dist)

    release = build(desk, dist)

    assert require_verified(dist).files[release.wheel_file] == release.wheel.read_bytes()


@pytest.mark.parametrize("pattern", ["*.whl", "*.tgz", "spec.json", "release.json"])
def test_no_file_may_change_afterwards(dist, pattern):
    [path] = dist.glob(pattern)
    path.write_bytes(path.read_bytes() + b" ")

    with pytest.raises(NotVerifiedError, match=path.name):
        require_verified(dist)


@pytest.mark.parametrize(
    ("pattern", "cause"), [("*.tgz", "is missing"), ("verification.json", "have not been verified")]
)
def test_a_missing_file_is_named(dist, pattern, cause):
    next(dist.glob(pattern)).unlink()

    with pytest.raises(NotVerifiedError, match=cause):
        require_verified(dist)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"ok": False}, "failed verification"),
        ({"ok": "false"}, "is not as `twincast verify` writes it"),
        ({"files": {}}, "is about another build"),
        ({"format": 2}, "has format 2"),
    ],
)
def test_only_a_record_of_a_pass_counts(dist, change, cause):
    path = dist / "verification.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))

    with pytest.raises(NotVerifiedError, match=cause):
        require_verified(dist)
