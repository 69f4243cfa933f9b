"""`twincast build`."""

from twincast.cli.parameters import AsJson, Out, Workflow
from twincast.cli.reporting import load, print_json


def build(workflow: Workflow, out: Out = None, as_json: AsJson = False) -> None:
    """Write a workflow's wheel and npm tarball."""
    from twincast.emit.build import build as write_packages

    frozen = load(workflow)
    release = write_packages(frozen, out or frozen.folder / "dist")
    if as_json:
        paths = {"wheel": str(release.wheel), "tarball": str(release.tarball)}
        print_json({"ok": True, "spec_digest": frozen.digest, **paths})
        return
    print(f"Built {release.name} {release.version}: {frozen.digest}")
    print(f"  {release.wheel}\n  {release.tarball}")
