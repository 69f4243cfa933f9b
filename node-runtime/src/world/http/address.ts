/** The address rule: which hosts a tool may reach. Nothing here touches the network. */

import { isIPv4 } from "node:net";
import { log } from "../../debug.ts";
import type { Reach } from "../../spec/index.ts";
import type { Origin } from "../../values/url.ts";
import { Failure } from "../failure.ts";

/** Gives the addresses of a name. */
export type Resolver = (name: string) => Promise<string[]>;

export type Zone = "open" | "private" | "loopback" | "forbidden";

/** An address range. IPv4 lives at `::ffff:0:0/96`, so one comparison serves both families. */
export type Network = { address: bigint; prefix: number };

/** What a request may reach. `local` has the loopback ports that the operator has opened. */
export type Rule = { reach: Reach; local: [string, number][] };

const IPV4 = 0xffffn << 32n;
// When a name has several refused addresses, the first of these is the one to report.
const REFUSALS = ["address_local", "address_private", "address_refused"];

export function parseAddress(host: string): bigint | null {
  const text = host.replace(/%.*/s, "");
  if (!text.includes(":")) return isIPv4(text) ? IPV4 | joinBits(text.split("."), 10, 8n) : null;
  // `isIPv6` takes milliseconds to warm up, and the tables below need IPv6.
  if (!URL.canParse(`http://[${text}]`) || !/^[0-9A-Fa-f:.]+$/.test(text)) return null;
  const [head = "", tail = ""] = new URL(`http://[${text}]`).hostname.slice(1, -1).split("::");
  const leading = head.split(":");
  const high = joinBits(leading, 16, 16n) << BigInt(128 - 16 * leading.length);
  return high | joinBits(tail.split(":"), 16, 16n);
}

function joinBits(groups: string[], radix: number, width: bigint): bigint {
  let value = 0n;
  for (const group of groups) {
    value = (value << width) | BigInt(Number.parseInt(group || "0", radix));
  }
  return value;
}

export function parseNetwork(text: string): Network | null {
  const match = /^([^/]+)(?:\/([0-9]+))?$/.exec(text);
  const [, host = "", prefix] = match ?? [];
  const address = parseAddress(host);
  if (address === null) return null;
  if (prefix === undefined) return { address, prefix: 128 };
  const length = Number(prefix) + (host.includes(":") ? 0 : 96);
  return length <= 128 ? { address, prefix: length } : null;
}

export function contains(network: Network, address: bigint): boolean {
  return (network.address ^ address) >> BigInt(128 - network.prefix) === 0n;
}

/** Parses them at their first use, which most starts never come to. */
function networks(...texts: string[]): () => Network[] {
  let parsed: Network[] | undefined;
  return () => (parsed ??= texts.flatMap((text) => parseNetwork(text) ?? []));
}

const LOOPBACK = networks("127.0.0.0/8", "::1");
const FORBIDDEN = networks(
  ...["0.0.0.0/8", "::"], // unspecified
  ...["169.254.0.0/16", "fe80::/10"], // link-local, with most metadata services
  ...["224.0.0.0/4", "255.255.255.255", "ff00::/8"], // multicast and broadcast
  ...["100.100.100.200", "168.63.129.16", "192.0.0.192"], // Alibaba, Azure, Oracle
  ...["fd00:ec2::/32", "fd20:ce::254", "fd00:c1::a9fe:a9fe"], // AWS, Google, Oracle
);
const PRIVATE = networks(
  ...["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10"],
  ...["192.0.0.0/24", "192.88.99.0/24", "198.18.0.0/15", "240.0.0.0/4", "2001::/23"],
  ...["192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "2001:db8::/32", "3fff::/20"],
);
// No address outside these is given out on the internet.
const GLOBAL = networks("0.0.0.0/0", "2000::/3");
// IPv6 networks that carry an IPv4 address right after their prefix.
const CARRIERS = networks("::/96", "::ffff:0:0:0/96", "64:ff9b::/96", "2002::/16");
const METADATA_NAMES = [
  "metadata",
  "metadata.goog",
  "metadata.google.internal",
  "instance-data",
  "instance-data.ec2.internal",
];

/** Classifies an address or a name, without resolving it. */
export function zone(host: string): Zone {
  const address = parseAddress(host);
  if (address !== null) return addressZone(address);
  const name = host.replace(/\.$/, "");
  if (name === "localhost" || name.endsWith(".localhost")) return "loopback";
  return METADATA_NAMES.includes(name) ? "forbidden" : "open";
}

/** Whether `hosts` has the host. `*.example.com` covers every name under it, but not itself. */
export function isListed(host: string, hosts: string[]): boolean {
  const [name, address] = [host.replace(/\.$/, ""), parseAddress(host)];
  if (address !== null) return hosts.map(parseAddress).includes(address);
  return hosts.some((entry) => (entry[0] === "*" ? name.endsWith(entry.slice(1)) : name === entry));
}

/** Applies the rule without a look-up, which is all that can be done behind a proxy. */
export function checkHost(origin: Origin, rule: Rule): void {
  const code = refusal(origin, origin.host, rule);
  if (code !== null) throw new Failure(code);
}

/** Resolves the host once. Connect to these, never to the name, which could resolve anew. */
export async function permittedAddresses(
  origin: Origin,
  rule: Rule,
  resolve: Resolver,
): Promise<string[]> {
  if (parseAddress(origin.host) !== null) {
    checkHost(origin, rule);
    return [origin.host];
  }
  if (zone(origin.host) === "forbidden") checkHost(origin, rule);
  const addresses = await resolve(origin.host);
  if (addresses.length === 0) throw new Failure("unreachable");
  const permitted = addresses.filter((address) => refusal(origin, address, rule) === null);
  if (permitted.length === 0) {
    log(`${origin.host} has only refused addresses: ${addresses.join(", ")}`);
    const codes = addresses.map((address) => refusal(origin, address, rule));
    throw new Failure(REFUSALS.find((code) => codes.includes(code)) as string);
  }
  return permitted;
}

function addressZone(address: bigint): Zone {
  if (LOOPBACK().some((network) => contains(network, address))) return "loopback";
  if (FORBIDDEN().some((network) => contains(network, address))) return "forbidden";
  for (const carrier of CARRIERS()) {
    if (contains(carrier, address)) {
      const carried = IPV4 | ((address >> BigInt(96 - carrier.prefix)) & 0xffffffffn);
      const found = addressZone(carried);
      return found === "loopback" ? "forbidden" : found;
    }
  }
  if (PRIVATE().some((network) => contains(network, address))) return "private";
  return GLOBAL().some((network) => contains(network, address)) ? "open" : "private";
}

function refusal(origin: Origin, address: string, rule: Rule): string | null {
  if (rule.reach === "operator") return null;
  const found = zone(address);
  if (found === "forbidden") return "address_refused";
  if (found === "loopback" && !isOpened(origin, address, rule)) return "address_local";
  if (found === "private" && rule.reach === "public") return "address_private";
  return null;
}

function isOpened(origin: Origin, address: string, rule: Rule): boolean {
  const connected = parseAddress(address);
  for (const [host, port] of rule.local) {
    const spellings = host === "localhost" ? ["127.0.0.1", "::1"] : [host];
    const sameAddress = connected !== null && spellings.map(parseAddress).includes(connected);
    if (port === origin.port && (host === origin.host || sameAddress)) return true;
  }
  return false;
}
