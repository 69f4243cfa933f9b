"""Media types: which one a file has, and what can be done with it."""

from __future__ import annotations

import re

from .text import lower, trim

UNKNOWN = "application/octet-stream"

_OFFICE = "application/vnd.openxmlformats-officedocument"
# Each type with its extensions, the usual one first. A system's own table differs by machine.
_EXTENSIONS = {
    "image/png": "png",
    "image/jpeg": "jpg jpeg jfif",
    "image/gif": "gif",
    "image/webp": "webp",
    "image/heic": "heic",
    "image/avif": "avif",
    "image/bmp": "bmp",
    "image/tiff": "tiff tif",
    "image/svg+xml": "svg",
    "audio/mpeg": "mp3",
    "audio/wav": "wav",
    "audio/mp4": "m4a",
    "audio/ogg": "ogg",
    "video/mp4": "mp4",
    "video/webm": "webm",
    "text/plain": "txt text log ini conf toml sql rst tex srt vtt py js ts java go rs c h sh css",
    "text/markdown": "md markdown",
    "text/csv": "csv",
    "text/tab-separated-values": "tsv",
    "text/html": "html htm",
    "text/calendar": "ics",
    "application/json": "json",
    "application/jsonl": "jsonl ndjson",
    "application/xml": "xml",
    "application/yaml": "yaml yml",
    "application/pdf": "pdf",
    "application/zip": "zip",
    "application/gzip": "gz",
    "application/msword": "doc",
    "application/vnd.ms-excel": "xls",
    f"{_OFFICE}.wordprocessingml.document": "docx",
    f"{_OFFICE}.spreadsheetml.sheet": "xlsx",
    f"{_OFFICE}.presentationml.presentation": "pptx",
}
_BY_EXTENSION = {each: kind for kind, listed in _EXTENSIONS.items() for each in listed.split()}
_SIGNATURES = {
    "image/png": re.compile(r"\x89PNG"),
    "image/jpeg": re.compile(r"\xff\xd8\xff"),
    "image/gif": re.compile(r"GIF8[79]a"),
    "image/webp": re.compile(r"RIFF[\s\S]{4}WEBP"),
    "application/pdf": re.compile(r"%PDF-"),
}
_SIGNATURE_BYTES = 12
# These are said of a file that is not known. Browsers on Windows say the last of any CSV file.
_VAGUE = ("", UNKNOWN, "binary/octet-stream", "application/vnd.ms-excel")
_MEDIA_TYPE = re.compile(r"[a-z0-9][a-z0-9!#$&^_.+-]{0,126}/[a-z0-9][a-z0-9!#$&^_.+-]{0,126}")
_TEXTUAL = re.compile(r"text/.*|.*[/+-](?:csv|json|jsonl|ndjson|xml|yaml|javascript|urlencoded)")


def is_media_type(text: str) -> bool:
    return _MEDIA_TYPE.fullmatch(text) is not None


def media_type_of(name: str, declared: str, data: bytes) -> str:
    """The declared type, or else that of the name. Providers refuse a PNG that is called a JPEG."""
    kind = lower(trim(declared.partition(";")[0]))
    kind = kind if is_media_type(kind) else ""
    if kind in _VAGUE:
        extension = lower(name.rpartition(".")[2]) if "." in name else ""
        usual = "text/plain" if not kind and data and is_utf8(data) else UNKNOWN
        kind = _BY_EXTENSION.get(extension, kind if kind == _VAGUE[-1] else usual)
    if kind != UNKNOWN and not kind.startswith("image/"):
        return kind
    start = data[:_SIGNATURE_BYTES].decode("latin-1")
    return next((known for known, pattern in _SIGNATURES.items() if pattern.match(start)), kind)


def extension_of(kind: str) -> str:
    return _EXTENSIONS.get(kind, "txt" if is_textual(kind) else "bin").split()[0]


def is_textual(kind: str) -> bool:
    return _TEXTUAL.fullmatch(kind) is not None


def is_accepted(kind: str, patterns: list[str]) -> bool:
    return any(each in patterns for each in (kind, f"{kind.partition('/')[0]}/*", "*/*"))


def is_utf8(data: bytes) -> bool:
    """Whether the bytes are text. UTF-16 without a byte order mark shows by its zero bytes."""
    try:
        return "\0" not in data.decode()
    except UnicodeDecodeError:
        return False
