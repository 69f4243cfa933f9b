"""OpenSSH keys, made by the real ssh-keygen."""

import subprocess
from pathlib import Path
from typing import NamedTuple


class Key(NamedTuple):
    """`allowed` is an allowed_signers file with this key alone."""

    name: str
    private: Path
    public: Path
    allowed: Path


def ssh_keygen(*arguments):
    subprocess.run(["ssh-keygen", "-q", *map(str, arguments)], check=True, capture_output=True)


def make_key(folder, name):
    private = Path(folder, name)
    ssh_keygen("-t", "ed25519", "-N", "", "-C", "", "-f", private)
    key = Key(name, private, Path(f"{private}.pub"), Path(f"{private}.allowed"))
    key.allowed.write_text(f'{name} namespaces="twincast" {key.public.read_text()}')
    return key
