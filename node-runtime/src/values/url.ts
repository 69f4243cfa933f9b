/** Reads http(s) URLs. A target keeps its bytes: URL libraries each normalise in their own way. */

import { isIPv6 } from "node:net";
import { percentEncode } from "./text.ts";

const HTTP_URL = /^(https?):\/\/([^/?#]*)([^#]*)/i;
const AUTHORITY = /^(?:\[([0-9A-Fa-f:.]+)\]|([A-Za-z0-9_.-]+))(?::([0-9]{1,5}))?$/;
const NAME = /^(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?$/;
const NUMBER = /^(?:0x([0-9a-f]+)|(0[0-7]*)|([1-9][0-9]*))$/;
const ENDS_IN_NUMBER = /(?:^|\.)(?:[0-9]+|0x[0-9a-f]*)\.?$/;
const PLAIN_IPV4 = /^(?:(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])(?:\.(?!$)|$)){4}$/;
const DEFAULT_PORTS = { http: 80, https: 443 };

/** Where a URL leads. `host` is a lower-case name, four decimal numbers, or IPv6 unbracketed. */
export type Origin = { scheme: "http" | "https"; host: string; port: number };

/** An origin, and the path and query as they go on the request line. */
export type Url = { origin: Origin; target: string };

export function parseUrl(text: string): Url | null {
  const [, written = "", place = "", rest = ""] = HTTP_URL.exec(text) ?? [];
  const authority = parseAuthority(place);
  if (authority === null) return null;
  const scheme = written.toLowerCase() === "https" ? "https" : "http";
  const [host, port] = authority;
  const target = rest.startsWith("/") ? rest : `/${rest}`;
  return {
    origin: { scheme, host, port: port ?? DEFAULT_PORTS[scheme] },
    target: escapeTarget(target),
  };
}

/** A URL that a path can follow: it has no query or fragment. */
export function parseBase(text: string): Url | null {
  return text.includes("?") || text.includes("#") ? null : parseUrl(text);
}

export function parseAuthority(text: string): [string, number | null] | null {
  const match = AUTHORITY.exec(text);
  if (match === null) return null;
  const [, bracketed, bare = "", digits] = match;
  const host = bracketed ? ipv6(bracketed.toLowerCase()) : nameOrIpv4(bare.toLowerCase());
  const port = digits ? Number(digits) : null;
  if (host === null || (port !== null && !(port > 0 && port < 65536))) return null;
  return [host, port];
}

export function hostAndPort(origin: Origin): string {
  const host = origin.host.includes(":") ? `[${origin.host}]` : origin.host;
  return `${host}:${origin.port}`;
}

export function hostHeader(origin: Origin): string {
  const full = hostAndPort(origin);
  return origin.port === DEFAULT_PORTS[origin.scheme] ? full.replace(/:\d+$/, "") : full;
}

/** Where a `Location` header points. */
export function follow(base: Url, location: string): Url | null {
  if (/^[A-Za-z][A-Za-z0-9+.-]*:/.test(location)) return parseUrl(location);
  if (location.startsWith("//")) return parseUrl(`${base.origin.scheme}:${location}`);
  const reference = escapeTarget(location.replace(/#.*/s, ""));
  if (!reference) return base;
  let path = reference.replace(/\?.*/, "");
  const query = reference.slice(path.length);
  const basePath = base.target.replace(/\?.*/, "");
  if (!path) return { origin: base.origin, target: basePath + query };
  if (!path.startsWith("/")) path = basePath.slice(0, basePath.lastIndexOf("/") + 1) + path;
  return { origin: base.origin, target: withoutDots(path) + query };
}

function escapeTarget(target: string): string {
  return target.replace(/[^!-~]+/g, (match) => percentEncode(match));
}

function withoutDots(path: string): string {
  const segments = path.split("/").slice(1);
  const kept: string[] = [];
  for (const segment of segments) {
    if (segment === "..") kept.pop();
    else if (segment !== ".") kept.push(segment);
  }
  if (segments.at(-1) === "." || segments.at(-1) === "..") kept.push("");
  return `/${kept.join("/")}`;
}

function ipv6(host: string): string | null {
  return isIPv6(host) ? host : null;
}

/** Resolvers take `127.1`, `0x7f000001` and `0177.0.0.1` for addresses, so this does too. */
function nameOrIpv4(host: string): string | null {
  if (PLAIN_IPV4.test(host)) return host;
  if (!NAME.test(host)) return null;
  if (!ENDS_IN_NUMBER.test(host)) return host;
  const parts = host.replace(/\.$/, "").split(".");
  if (parts.length > 4) return null;
  let address = 0;
  for (const [index, part] of parts.entries()) {
    // The last number fills all the bytes that are left.
    const bits = index === parts.length - 1 ? 32 - 8 * index : 8;
    const value = number(part);
    if (value === null || value >= 2 ** bits) return null;
    address = address * 2 ** bits + value;
  }
  return [24, 16, 8, 0].map((shift) => (address >>> shift) & 0xff).join(".");
}

function number(part: string): number | null {
  const match = NUMBER.exec(part);
  if (match === null) return null;
  if (match[1]) return Number.parseInt(part, 16);
  return Number.parseInt(part, match[2] ? 8 : 10);
}
