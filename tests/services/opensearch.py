"""A one-node OpenSearch on loopback, with all its files in a temporary folder."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import downloads
from .servers import HOST, answers_ok, free_port, serving

_AS_NOBODY = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]


@contextmanager
def opensearch() -> Iterator[str]:
    """Yields its address."""
    prefix = downloads.opensearch().parents[1]
    with tempfile.TemporaryDirectory(prefix="twincast-opensearch-") as name:
        folder, port = Path(name), free_port()
        # It writes beside its own files, and the user that runs it may not see into the cache.
        home = shutil.copytree(prefix / "libexec/opensearch", folder / "home", symlinks=True)
        shutil.copytree(prefix / "lib", folder / "lib", symlinks=True)
        (home / "plugins").mkdir(exist_ok=True)
        (home / "config/jvm.options.d").mkdir(exist_ok=True)
        (home / "config/jvm.options.d/test.options").write_text(
            "-Xms256m\n-Xmx256m\n-XX:TieredStopAtLevel=1\n"
        )
        settings = {
            "network.host": HOST,
            "http.port": port,
            "transport.port": free_port(),
            "discovery.type": "single-node",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        variables = {
            "OPENSEARCH_JAVA_HOME": str(folder / "lib/jvm"),
            "OPENSEARCH_TMPDIR": name,
            # Java would keep its counters in /tmp, whichever temporary folder it is given.
            "JDK_JAVA_OPTIONS": "-XX:-UsePerfData",
        }
        command = [
            *_unprivileged(folder),
            str(home / "bin/opensearch"),
            *(f"-E{key}={value}" for key, value in settings.items()),
        ]
        with serving(
            "OpenSearch",
            command,
            ready=lambda: answers_ok(port, "/_cluster/health?wait_for_status=yellow&timeout=1s"),
            env=variables,
            patience=300,
        ):
            yield f"http://{HOST}:{port}"


def _unprivileged(folder: Path) -> list[str]:
    """OpenSearch does not run as root, so root hands the folder and the process to nobody."""
    if os.geteuid() != 0:
        return []
    for path in (folder, *folder.rglob("*")):
        if not path.is_symlink():
            shutil.chown(path, "nobody")
    return _AS_NOBODY
