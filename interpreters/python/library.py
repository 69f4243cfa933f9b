"""The standard library, kept in memory because a call can read no file."""

import marshal
import sys
import zlib
from importlib import import_module
from importlib.machinery import BuiltinImporter, FrozenImporter, ModuleSpec
from pathlib import Path

# Imported ahead, so that a call pays nothing for them.
_READY = """
    _strptime base64 bisect calendar collections copy csv dataclasses datetime decimal difflib
    encodings.ascii encodings.latin_1 encodings.unicode_escape encodings.utf_8_sig enum fractions
    functools hashlib heapq hmac html html.parser io itertools json logging math operator random re
    secrets statistics string struct textwrap time traceback typing unicodedata urllib.parse uuid
    xml.etree.ElementTree zoneinfo
""".split()

# Kept compressed, with all their submodules, and imported when a call asks.
_ON_DEMAND = """
    __future__ abc annotationlib argparse array ast atexit binascii builtins cmath codecs codeop
    colorsys configparser contextlib contextvars copyreg dis email encodings errno fnmatch gc
    genericpath gettext glob graphlib gzip importlib inspect ipaddress keyword linecache locale
    marshal mimetypes ntpath numbers opcode os pathlib pickle platform plistlib posixpath pprint
    pyexpat queue quopri reprlib shlex shutil sqlite3 stat stringprep sys threading timeit token
    tokenize tomllib types warnings weakref xml zipfile zlib
""".split()

# What those import in turn.
_INTERNAL = """
    _ast_unparse _colorize _compat_pickle _markupbase _opcode_metadata _py_warnings _pylong
    _threading_local compression urllib
""".split()

# These would load and then fail, for want of a network or of a library in C.
_LEFT_OUT = (
    "compression.bz2",
    "compression.lzma",
    "compression.zstd",
    "encodings.bz2_codec",
    "encodings.mbcs",
    "encodings.oem",
    "importlib.metadata",
    "importlib.readers",
    "importlib.resources",
    "importlib.simple",
    "logging.config",
    "logging.handlers",
    "urllib.error",
    "urllib.request",
    "urllib.response",
    "urllib.robotparser",
)


class _Archive:
    """A finder and loader for modules that are held as compressed code."""

    def __init__(self):
        self.code = {}
        self.packages = set()

    def add(self, root, path):
        parts = path.relative_to(root).with_suffix("").parts
        is_package = parts[-1] == "__init__"
        name = ".".join(parts[:-1] if is_package else parts)
        if name.startswith(_LEFT_OUT) or parts[-1] == "__main__":
            return
        if is_package:
            self.packages.add(name)
        if name not in sys.modules:
            # xml.sax.saxutils needs it only to parse from an address.
            source = path.read_bytes().replace(b"urllib.parse, urllib.request", b"urllib.parse")
            code = compile(source, str(path), "exec", optimize=2)
            self.code[name] = zlib.compress(marshal.dumps(code))

    def find_spec(self, name, path=None, target=None):
        if name not in self.code:
            return None
        return ModuleSpec(name, self, is_package=name in self.packages)

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        exec(marshal.loads(zlib.decompress(self.code[module.__name__])), vars(module))


_archive = _Archive()


def load():
    root = Path(sys.prefix)
    for top in sorted({name.partition(".")[0] for name in _READY + _ON_DEMAND + _INTERNAL}):
        for path in sorted([*root.glob(f"{top}.py"), *root.glob(f"{top}/**/*.py")]):
            _archive.add(root, path)
    sys.meta_path[:] = [BuiltinImporter, FrozenImporter, _archive]
    sys.path.clear()
    sys.path_importer_cache.clear()
    for name in _READY:
        import_module(name)
    for name in sys.modules:
        _archive.code.pop(name, None)


def has(name):
    return name in sys.modules or any(finder.find_spec(name) for finder in sys.meta_path)


def public_modules():
    names = {name.partition(".")[0] for name in _READY + _ON_DEMAND}
    return sorted(name for name in names if not name.startswith("_"))
