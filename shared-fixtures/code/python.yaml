# Calls of Python code, by name. `returns` is an expression for `main` to return, in place of a
# whole `source`. Both engines must give `value`, or else `fault` with its `detail`.
# The clock shows 2026-01-31T09:00:00Z.

arguments by name:
  source: |
    def main(b, a):
        return f"{a}{b}"
  arguments: {a: "한", b: "😀\0"}
  value: "한😀\0"
arguments by position:
  source: "def main(output, input): return output == input"
  arguments: [1, 1.0]
  value: true
a big integer keeps its digits:
  source: "def main(n): return n + 1"
  arguments: {n: 1180591620717411303424}
  value: 1180591620717411303425
an asynchronous main:
  source: |
    async def half(): return 21
    async def main(): return 2 * await half()
  value: 42
a script's own trial stays out:
  source: |
    def main(): return 1
    if __name__ == "__main__":
        raise SystemExit
  value: 1
the order of a set is the same in every build:
  returns: 'list({"red", "green", "blue", "cyan", "black"})'
  value: [blue, black, cyan, red, green]

the clock:
  source: |
    import datetime, time
    def main():
        return [time.time(), str(datetime.datetime.now().astimezone()), str(datetime.date.today())]
  value: [1769850000, "2026-01-31 09:00:00+00:00", "2026-01-31"]
sleeping moves the clock, at once:
  source: |
    import time
    def main():
        time.sleep(86400.5)
        return [time.time(), time.process_time()]
  value: [1769936400.5, 0]
time zones:
  source: |
    from datetime import datetime
    from zoneinfo import ZoneInfo
    def main():
        return [datetime.now(ZoneInfo(name)).isoformat() for name in ("Asia/Seoul", "US/Pacific")]
  value: ["2026-01-31T18:00:00+09:00", "2026-01-31T01:00:00-08:00"]

an exception has its innermost line:
  source: |
    import json
    def read(text):
        return json.loads(text)
    def main():
        return read("{")
  fault: code_raised
  detail:
    cause: at_line
    line: 3
    error: "JSONDecodeError: Expecting property name enclosed in double quotes: line 1 column 2 (char 1)"
an exception without a text:
  source: "def main(): raise KeyboardInterrupt"
  fault: code_raised
  detail: {cause: at_line, line: 1, error: KeyboardInterrupt}
an argument that main does not take:
  source: "def main(): pass"
  arguments: {text: a}
  fault: code_raised
  detail: {error: "TypeError: main() got an unexpected keyword argument 'text'"}
no main:
  source: "main = 1"
  fault: code_no_main
waiting for nothing:
  source: |
    import types
    @types.coroutine
    def wait(): yield
    async def main(): await wait()
  fault: code_stalled
ending the process:
  returns: "__import__('os')._exit(0)"
  fault: code_crashed
a guest that is changed cannot ask for an approval:
  source: |
    import sys
    def main():
        raise sys._getframe(1).f_globals["_Fault"]("approval_required", tool="refund")
  fault: code_crashed

tuples, and keys that are not text:
  returns: "{1: (2.0, None), None: 1e22}"
  value: {"1": [2, null], "null": 1.0e+22}
a lone surrogate:
  returns: "'a\\ud800'"
  value: "a\uFFFD"
a set: {returns: "[{1}]", fault: code_result, detail: {cause: type, found: set}}
bytes: {returns: "b''", fault: code_result, detail: {cause: type, found: bytes}}
a tuple as a key: {returns: "{(): 1}", fault: code_result, detail: {cause: key, found: tuple}}
not a number: {returns: "float('nan')", fault: code_result, detail: {found: NaN}}
an infinity: {returns: "-1e999", fault: code_result, detail: {found: Infinity}}
an integer beyond a double: {returns: "10 ** 309", fault: code_result, detail: {cause: range}}
a cycle:
  returns: "(a := []).append(a) or a"
  fault: code_result
  detail: {cause: nesting, most: 64}
65 levels:
  returns: "eval('[' * 65 + ']' * 65)"
  fault: code_result
  detail: {cause: nesting, most: 64}
a huge text:
  returns: "'x' * 20_000_000"
  fault: code_result
  detail: {cause: bytes, most: 16777216}
a text that is huge only as bytes:
  returns: "'한' * 6_000_000"
  fault: code_result
  detail: {cause: bytes, most: 16777216}
a small value that is huge when written:
  returns: "[[[0] * 600_000] * 1000] * 1000"
  fault: code_result
  detail: {cause: values, most: 1000000}

one huge allocation: {returns: "bytearray(10 ** 9)", fault: code_memory, detail: {mebibytes: 256}}
more than can be addressed: {returns: "[0] * 10 ** 9", fault: code_memory, detail: {mebibytes: 256}}
many allocations, though the code would catch the error:
  source: |
    def main():
        kept = []
        while True:
            try: kept.append("x" * 10_000 + str(len(kept)))
            except MemoryError: return "caught"
  memory: 32
  fault: code_memory
  detail: {mebibytes: 32}
endless recursion:
  source: "def main(): return main()"
  fault: code_raised
  detail: {cause: at_line, line: 1, error: "RecursionError: maximum recursion depth exceeded"}
recursion in C that CPython notices:
  source: |
    import json
    def main():
        try: json.loads("[" * 100_000)
        except RecursionError: return "caught"
  value: caught
recursion in C that CPython does not notice:
  source: |
    def main():
        nested = ()
        for _ in range(100_000): nested = (nested,)
        return hash(nested)
  fault: code_recursion
an endless loop:
  source: |
    def main():
        while True:
            try: print("again")
            except BaseException: pass
  timeout: 0.1
  fault: code_timeout
  detail: {seconds: 0.1}
an endless pattern:
  returns: "__import__('re').match('(a+)+$', 'a' * 99 + 'b')"
  timeout: 0.1
  fault: code_timeout
  detail: {seconds: 0.1}
a huge power: {returns: "10 ** 10 ** 9", timeout: 0.1, fault: code_timeout, detail: {seconds: 0.1}}
