/** Times as text: the clock that `TWINCAST_NOW` fixes, and the waits that services ask for. */

import { UsageError } from "../errors.ts";
import { type Environment, readVariable } from "./variables.ts";

const RFC_3339 =
  /^([1-8]\d{3}-\d\d-\d\d)[T ]((?:[01]\d|2[0-3]):\d\d:\d\d)(?:\.\d+)?(Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/;
const HTTP_DATE = /^\w{3}, (\d\d) (\w{3}) (\d{4}) (\d\d:\d\d:\d\d) GMT$/;
const DECIMAL = /^[0-9]+(?:\.[0-9]+)?$/;
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

export function readFixedTime(environ: Environment): number | null {
  const value = readVariable(environ, "TWINCAST_NOW");
  if (value === null) return null;
  const seconds = parseTime(value.toUpperCase());
  if (seconds === null) {
    throw new UsageError(
      "TWINCAST_NOW is not a time with its zone. " +
        "Write it like 2026-01-31T09:00:00Z or 2026-01-31T18:00:00+09:00.",
    );
  }
  return seconds;
}

export function formatTime(seconds: number): string {
  return `${new Date(seconds * 1000).toISOString().slice(0, 19)}Z`;
}

/** The seconds that `retry-after-ms` or `retry-after` asks for. */
export function requestedWait(headers: Map<string, string>, now: number): number | null {
  const milliseconds = headers.get("retry-after-ms") ?? "";
  if (DECIMAL.test(milliseconds)) return Number(milliseconds) / 1000;
  const value = headers.get("retry-after") ?? "";
  if (DECIMAL.test(value)) return Number(value);
  const [, day, name = "", year, time] = HTTP_DATE.exec(value) ?? [];
  if (!MONTHS.includes(name)) return null;
  const month = String(MONTHS.indexOf(name) + 1).padStart(2, "0");
  const then = parseTime(`${year}-${month}-${day}T${time}Z`);
  return then === null ? null : Math.max(0, then - now);
}

function parseTime(text: string): number | null {
  const [, date = "", time, offset] = RFC_3339.exec(text) ?? [];
  const milliseconds = Date.parse(`${date}T${time}${offset}`);
  // `Date` takes 30 February for a day in March.
  if (Number.isNaN(milliseconds) || !new Date(date).toISOString().startsWith(date)) return null;
  return milliseconds / 1000;
}
