/** Host values, which the shared vectors cannot express. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { adopt, parse } from "../src/values/json.ts";

test("a host value becomes what its text would", () => {
  const adopted = adopt({ a: [1n, -0, 1e20, true], "\ud800": "\udc00", absent: undefined });
  assert.deepEqual(adopted, parse('{"a": [1.0, -0.0, 1e20, true], "\\ud800": "\\udc00"}'));
  assert.deepEqual(adopted, { a: [1, 0, 10n ** 20n, true], "\ufffd": "\ufffd" });
});

test("what is not JSON is refused", () => {
  const cycle: unknown[] = [];
  cycle.push(cycle);
  const cases: [unknown, RegExp][] = [
    [Number.NaN, /not finite/],
    [[10n ** 400n], /too large/],
    [[undefined], /type Undefined/],
    [{ a: new Date() }, /type Date/],
    [new Set([1]), /type Set/],
    [cycle, /64 levels/],
  ];
  for (const [value, message] of cases) {
    assert.throws(() => adopt(value), { name: "JsonError", message });
  }
});
