"""The files of a bundle that follow from its snapshot alone, so a reviewer can make them again."""

from pathlib import Path

from twincast.reach import reach_of, reach_text
from twincast_runtime.spec import Spec

from . import install


def fixed_texts(spec: Spec) -> dict[str, str]:
    return {
        install.SCRIPT: Path(install.__file__).read_text("utf-8"),
        "reach.txt": reach_text(reach_of(spec)) + "\n",
    }


def replaced_in(bundle: Path, spec: Spec) -> list[str]:
    """Those that the unpacked `bundle` lacks, or has with other bytes."""
    return [
        name
        for name, text in fixed_texts(spec).items()
        if not (bundle / name).is_file() or (bundle / name).read_bytes() != text.encode()
    ]
