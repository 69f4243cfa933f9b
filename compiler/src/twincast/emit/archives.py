"""Zip and tar.gz files whose bytes depend on the members' names and contents alone.

Pythons are linked against zlib or zlib-ng, which compress differently, so compression is by one
pinned version of libdeflate. `zipfile` cannot take a compressor, hence the headers below.
"""

import io
import struct
import tarfile
import zlib
from collections.abc import Collection, Mapping

import deflate

BEST_LEVEL = 9
# On Python's interpreter, this takes a third of the time and gives under 2% more bytes.
QUICK_LEVEL = 5
LARGE_BYTES = 8 * 1024 * 1024
# On a corpus, this takes a third of the time again, for 5 to 10% more bytes.
QUICKEST_LEVEL = 1
HUGE_BYTES = 24 * 1024 * 1024

ZIP_VERSION = 20
ZIP_MADE_ON_UNIX = 3 << 8 | ZIP_VERSION
ZIP_UTF8_NAMES = 1 << 11
ZIP_DEFLATED = 8
ZIP_FIRST_DAY = 1 << 5 | 1  # 1980-01-01, the earliest date that the format has.
ZIP_REGULAR_FILE = 0o100644 << 16

NPM_TIME = 499162500  # The time that `npm pack` gives every file.


def write_zip(files: Mapping[str, bytes]) -> bytes:
    members = io.BytesIO()
    directory = bytearray()
    for path, content in files.items():
        name = path.encode()
        compressed = deflate.deflate_compress(content, _level(content))
        description = struct.pack("<3H", ZIP_VERSION, ZIP_UTF8_NAMES, ZIP_DEFLATED)
        description += struct.pack("<2H", 0, ZIP_FIRST_DAY)
        description += struct.pack("<3I", zlib.crc32(content), len(compressed), len(content))
        description += struct.pack("<2H", len(name), 0)
        directory += b"PK\1\2" + struct.pack("<H", ZIP_MADE_ON_UNIX) + description
        directory += struct.pack("<3H2I", 0, 0, 0, ZIP_REGULAR_FILE, members.tell()) + name
        members.writelines([b"PK\3\4", description, name, compressed])
    end = struct.pack("<4H2IH", 0, 0, len(files), len(files), len(directory), members.tell(), 0)
    members.writelines([directory, b"PK\5\6", end])
    return members.getvalue()


def write_tar_gz(files: Mapping[str, bytes], executable: Collection[str]) -> bytes:
    return bytes(_gzip(_tar(files, executable)))


def _tar(files: Mapping[str, bytes], executable: Collection[str]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", encoding="utf-8") as archive:
        for path, content in files.items():
            member = tarfile.TarInfo(path)
            member.size = len(content)
            member.mtime = NPM_TIME
            member.mode = 0o755 if path in executable else 0o644
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def _gzip(content: bytes) -> bytearray:
    return deflate.gzip_compress(content, _level(content))


def _level(content: bytes) -> int:
    if len(content) > HUGE_BYTES:
        return QUICKEST_LEVEL
    return QUICK_LEVEL if len(content) > LARGE_BYTES else BEST_LEVEL
