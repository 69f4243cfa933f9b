"""Runs the user's source, calls its `main`, and writes the reply."""

import linecache
import math
import sys
from json import JSONEncoder
from types import CoroutineType, ModuleType

FILE = "<code>"

_LARGEST = int(sys.float_info.max)
_LONGEST_ERROR = 10_000
_write = JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class _Fault(BaseException):
    def __init__(self, code, **detail):
        self.reply = "fault " + _write({"fault": code, "detail": detail})


def call(source, arguments, most):
    try:
        result = _run(source, arguments)
        _Inspection(most).check(result, most["nesting"])
        return "value " + _write(result)
    except _Fault as fault:
        return fault.reply
    except MemoryError:
        return _Fault("code_memory").reply
    except BaseException as error:
        return _raised(error).reply


def _run(source, arguments):
    linecache.cache[FILE] = (len(source), None, source.splitlines(keepends=True), FILE)
    # Its name is not `__main__`, so that a script's own trial at its end stays out.
    module = sys.modules["__code__"] = ModuleType("__code__")
    exec(compile(source, FILE, "exec"), vars(module))
    main = getattr(module, "main", None)
    if not callable(main):
        raise _Fault("code_no_main")
    result = main(**arguments) if isinstance(arguments, dict) else main(*arguments)
    if not isinstance(result, CoroutineType):
        return result
    try:
        result.send(None)
    except StopIteration as returned:
        return returned.value
    raise _Fault("code_stalled")


def _raised(error):
    """The line is that of the innermost call in the user's source."""
    line = error.lineno if isinstance(error, SyntaxError) and error.filename == FILE else None
    entry = error.__traceback__
    while entry is not None:
        if entry.tb_frame.f_code.co_filename == FILE:
            line = entry.tb_lineno
        entry = entry.tb_next
    try:
        text = str(error)[:_LONGEST_ERROR]
    except Exception:
        text = ""
    described = f"{type(error).__name__}: {text}" if text else type(error).__name__
    if line is None:
        return _Fault("code_raised", error=described)
    return _Fault("code_raised", error=described, cause="at_line", line=line)


class _Inspection:
    """Refuses a result that is not JSON. It gives up early on one that is far too large."""

    def __init__(self, most):
        self._most = most
        self._values = 0
        self._characters = 0

    def check(self, value, levels):
        if isinstance(value, str):
            self._characters += len(value)
            if self._characters > self._most["bytes"]:
                raise self._beyond("bytes")
        elif isinstance(value, (dict, list, tuple)):
            self._check_members(value, levels)
        elif isinstance(value, float):
            if not math.isfinite(value):
                raise _Fault("code_result", found="NaN" if math.isnan(value) else "Infinity")
        elif isinstance(value, int):
            if abs(value) > _LARGEST:
                raise _Fault("code_result", cause="range")
        elif value is not None:
            raise _Fault("code_result", cause="type", found=type(value).__name__)

    def _check_members(self, value, levels):
        if levels == 0:
            raise self._beyond("nesting")
        self._values += len(value)
        if self._values > self._most["values"]:
            raise self._beyond("values")
        for member in value:
            if isinstance(value, dict):
                if isinstance(member, tuple):
                    raise _Fault("code_result", cause="key", found="tuple")
                self.check(value[member], levels - 1)
            self.check(member, levels - 1)

    def _beyond(self, limit):
        return _Fault("code_result", cause=limit, most=self._most[limit])
