"""`twincast bundle`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from twincast.cli.parameters import AsJson, RequireSigner, Revoked, VerifiedDist
from twincast.cli.reporting import fail, print_json, require_unaltered

if TYPE_CHECKING:
    from twincast.emit.evaluation_file import Evaluated
    from twincast.emit.release import Release
    from twincast.release.bundle.assemble import Bundle


def bundle(
    dist: VerifiedDist,
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="The file to write.")],
    platform: Annotated[
        list[str] | None,
        typer.Option(
            metavar="P",
            help="linux-x86_64, linux-aarch64, macos-arm64 or windows-x86_64. "
            "Repeat it for several. Default: this one.",
        ),
    ] = None,
    python: Annotated[
        list[str] | None,
        typer.Option(metavar="X.Y", help="Repeat it for several. Default: this one."),
    ] = None,
    scenarios: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="The verified scenarios, for the self-test. Default: scenarios/ beside DIST.",
        ),
    ] = None,
    with_gateway: Annotated[
        bool, typer.Option("--with-gateway", help="Also carry twincast with its gateway.")
    ] = False,
    key: Annotated[
        Path | None,
        typer.Option("--sign", metavar="KEY", help="Write FILE.zip.sig with this OpenSSH key."),
    ] = None,
    require_signer: RequireSigner = None,
    revoked: Revoked = None,
    as_json: AsJson = False,
) -> None:
    """Write one zip that installs both packages in a closed network."""
    import hashlib

    from twincast.release.bundle.assemble import assemble
    from twincast.release.bundle.targets import choose_targets
    from twincast.release.received import receive
    from twincast.release.trust.signatures import Signers, check_key
    from twincast.release.trust.statement import STATEMENT_FILE
    from twincast.verify.report.verification import NotVerifiedError, require_verified
    from twincast.verify.run.environments.installers import InstallError
    from twincast_runtime.host import UsageError

    targets = choose_targets(platform or [], python or [])
    if out.suffix.lower() != ".zip" or out.is_dir():
        raise UsageError(f"{out} is not the name of a zip file. Write --out FILE.zip.")
    if scenarios and not scenarios.exists():
        raise UsageError(f"There is no file or folder {scenarios}. Correct --scenarios.")
    scenarios = scenarios or dist.resolve().parent / "scenarios"
    signers = Signers.from_options(require_signer, revoked)
    if key:
        check_key(key)
    try:
        with receive(dist, signers) as received:
            verified = require_verified(received.path)
            if key:
                require_unaltered(received.path, as_json)
            evaluated = _evaluation_to_carry(verified.release)
            made = assemble(
                verified, evaluated, targets, scenarios, with_gateway=with_gateway, progress=_step
            )
    except (NotVerifiedError, InstallError) as error:
        fail(str(error), as_json)
    if (dist / STATEMENT_FILE).exists() and not made.has_statement:
        _warn(f"{dist / STATEMENT_FILE} is about other files, and is left out. Sign again.")
    if not verified.dependencies:
        _warn("verification.json names no dependencies, so the newest were taken. Verify again.")

    report = {
        "ok": True,
        "bundle": str(out),
        "sha256": hashlib.sha256(made.content).hexdigest(),
        "signature": _write(out, made, key),
        "targets": [target.name for target in targets],
        "servers": made.servers,
        "gateway": with_gateway,
        "journals": made.journals,
        "to_provide": made.to_provide,
        "unverified": made.unverified,
        "evaluation": None if evaluated is None else "passed" if evaluated.ok else "failed",
    }
    if as_json:
        print_json(report)
        return
    release = verified.release
    print(f"Bundled {release.name} {release.version}: {out} ({len(made.content) / 1e6:.1f} MB)")
    _print_contents(report, evaluated)


def _write(out: Path, made: Bundle, key: Path | None) -> str | None:
    """Returns the signature's path. That of an earlier bundle is removed, unless it still holds."""
    from twincast.emit.folder import replace_files
    from twincast.release.trust.signatures import sign, signature_path

    signature, files = signature_path(out), {out.name: made.content}
    if key:
        replace_files(out.parent, files | {signature.name: sign(made.content, key)}, [])
        return str(signature)
    is_stale = signature.exists() and not (out.exists() and out.read_bytes() == made.content)
    replace_files(out.parent, files, [signature.name] if is_stale else [])
    return None


def _print_contents(report: dict[str, Any], evaluated: Evaluated | None) -> None:
    print(f"  SHA-256      {report['sha256']}")
    print(f"  Signature    {report['signature'] or 'none'}")
    print(f"  For          {', '.join(report['targets'])}")
    print(f"  MCP servers  {', '.join(report['servers']) or 'none'}")
    print(f"  Gateway      {'yes' if report['gateway'] else 'no'}")
    print(f"  Journals     {report['journals']}")
    if evaluated:
        outcome = f"{report['evaluation']} ({evaluated.tally()})"
        print(f"  Evaluation   {outcome}; its answers are in the bundle")
    if report["unverified"]:
        print(f"Dependencies that `verify` did not install: {', '.join(report['unverified'])}")
    if report["to_provide"]:
        print("\n  ".join(["The other side must provide:", *report["to_provide"]]))


def _step(step: str) -> None:
    print(f"{step}.", file=sys.stderr, flush=True)


def _warn(warning: str) -> None:
    print(f"warning: {warning}", file=sys.stderr)


def _evaluation_to_carry(release: Release) -> Evaluated | None:
    """A bundle needs no evaluation, so one that cannot go along is only warned of."""
    from twincast.emit.errors import EmitError
    from twincast.emit.evaluation_file import read_evaluation

    try:
        return read_evaluation(release)
    except EmitError as error:
        _warn(f"The evaluation is left out of the bundle. {error}")
        return None
