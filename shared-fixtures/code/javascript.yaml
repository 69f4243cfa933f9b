# Calls of JavaScript code, in the form that python.yaml describes.

arguments by name:
  source: "export function main({b, a}) { return a + b }"
  arguments: {a: "한", b: "😀\0"}
  value: "한😀\0"
arguments by position:
  source: "export const main = (output, input) => output === input"
  arguments: [1, 1.0]
  value: true
a big integer is a bigint:
  source: "export function main({n, small}) { return [n + 1n, typeof small] }"
  arguments: {n: 1180591620717411303424, small: 9007199254740991}
  value: [1180591620717411303425, number]
a main that is not exported:
  source: "function main() { return 1 } // to the end"
  value: 1
a main under another name:
  source: "const run = () => 1; export { run as main }"
  value: 1
an asynchronous main:
  source: |
    const half = await Promise.resolve(21);
    export async function main() { return 2 * await half }
  value: 42
the clock:
  returns: "[Date.now(), new Date().getHours(), new Date().getTimezoneOffset(), performance.now()]"
  value: [1769850000000, 9, 0, 0]

an exception has its innermost line:
  source: |
    function read(order) {
      return order.id;
    }
    export async function main() { await 0; return read(null) }
  fault: code_raised
  detail: {cause: at_line, line: 2, error: "TypeError: cannot read property 'id' of null"}
what is thrown need not be an error:
  source: "export function main() { throw {status: 404} }"
  fault: code_raised
  detail: {error: '{"status":404}'}
an import:
  returns: "import('node:fs')"
  fault: code_raised
  detail: {error: "ReferenceError: could not load module 'node:fs'"}
no main: {source: "export const other = 1", fault: code_no_main}
waiting for nothing: {returns: "new Promise(() => {})", fault: code_stalled}

nothing: {returns: undefined, value: null}
undefined, holes and dates:
  returns: "[undefined, , {gone: undefined}, new Date(0), -0]"
  value: [null, null, {}, "1970-01-01T00:00:00.000Z", 0]
a key that JavaScript treats specially:
  source: "export const main = (given) => given"
  arguments: {__proto__: 1, toJSON: 2}
  value: {__proto__: 1, toJSON: 2}
a lone surrogate:
  returns: "'a\\ud800'"
  value: "a\uFFFD"
a set: {returns: "[new Set([1])]", fault: code_result, detail: {cause: type, found: Set}}
a function: {returns: "{main}", fault: code_result, detail: {cause: type, found: function}}
a promise that was not awaited:
  returns: "[Promise.resolve(1)]"
  fault: code_result
  detail: {cause: type, found: Promise}
not a number: {returns: "0 / 0", fault: code_result, detail: {found: NaN}}
an infinity: {returns: "-1 / 0", fault: code_result, detail: {found: Infinity}}
an integer beyond a double: {returns: "10n ** 309n", fault: code_result, detail: {cause: range}}
a cycle:
  source: "export function main() { const a = {}; a.a = a; return a }"
  fault: code_result
  detail: {cause: nesting, most: 64}
a huge text:
  returns: "'x'.repeat(1000).repeat(20000)"
  fault: code_result
  detail: {cause: bytes, most: 16777216}
a small value that is huge when written:
  returns: "new Array(1e9)"
  fault: code_result
  detail: {cause: values, most: 1000000}

one huge allocation: {returns: "new ArrayBuffer(1e9)", fault: code_memory, detail: {mebibytes: 256}}
many allocations, though the code would catch the error:
  source: |
    export function main() {
      const kept = [];
      try { for (;;) kept.push(new Uint8Array(10000)) } catch { return "caught" }
    }
  memory: 32
  fault: code_memory
  detail: {mebibytes: 32}
endless recursion:
  source: "export function main() { return main() + 1 }"
  fault: code_raised
  detail: {cause: at_line, line: 1, error: "RangeError: Maximum call stack size exceeded"}
recursion in C:
  source: "export function main() { try { JSON.parse('['.repeat(1e5)) } catch (e) { return e.name } }"
  value: RangeError
an endless loop:
  source: "export function main() { for (;;) try { console.log('again') } catch {} }"
  timeout: 0.1
  fault: code_timeout
  detail: {seconds: 0.1}
endless promises:
  source: "export async function main() { for (;;) await 0 }"
  timeout: 0.1
  fault: code_timeout
  detail: {seconds: 0.1}
an endless pattern:
  returns: "/(a+)+$/.test('a'.repeat(99) + 'b')"
  timeout: 0.1
  fault: code_timeout
  detail: {seconds: 0.1}
