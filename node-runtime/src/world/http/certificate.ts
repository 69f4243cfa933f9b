/**
 * Whether a server's certificate names the host, and why one was refused.
 *
 * The two languages' libraries match names differently, so each engine has this rule instead. It is
 * that of https://www.rfc-editor.org/rfc/rfc9525#section-6.3, with the older use of the common name.
 */

import type { DetailedPeerCertificate as Certificate } from "node:tls";
import { log } from "../../debug.ts";
import { Failure } from "../failure.ts";
import { parseAddress } from "./address.ts";

const CAUSES: Record<string, string> = {
  CERT_NOT_YET_VALID: "not_yet_valid",
  CERT_HAS_EXPIRED: "expired",
};
// The object identifiers of MD5 and SHA-1 with RSA, and of SHA-1 with ECDSA.
const WEAK_SIGNATURES = ["06092a864886f70d010104", "06092a864886f70d010105", "06072a8648ce3d0401"];

export function checkName(host: string, certificate: Certificate): void {
  const address = parseAddress(host);
  let names = alternativeNames(certificate, address === null ? "DNS" : "IP Address");
  if (address === null && names.length === 0) names = commonNames(certificate);
  const isNamed = names.some((name) =>
    address === null ? covers(name, host) : parseAddress(name.toLowerCase()) === address,
  );
  if (!isNamed) {
    log(`no TLS with ${host}: the certificate is for ${names.join(", ") || "no such name"}`);
    throw new Failure("certificate", { cause: "wrong_name" });
  }
}

/**
 * The failure for a chain that did not verify. Its cause is the first that OpenSSL found.
 *
 * Node's `code` is the last, so what OpenSSL looks at earlier is looked at again, in its order.
 */
export function refusal(code: string, leaf: Certificate, trusted: readonly string[]): Failure {
  const chain = new Set([leaf]);
  for (const each of chain) if (each.issuerCertificate) chain.add(each.issuerCertificate);
  const signed = [...chain];
  const root = signed.pop() as Certificate;
  let cause = CAUSES[code] ?? "invalid";
  if (hasWeakKey(leaf)) cause = "weak";
  else if (!isAmong(root, trusted)) cause = "untrusted";
  else if ([...chain].some(hasWeakKey) || signed.some(hasWeakSignature)) cause = "weak";
  return new Failure("certificate", { cause });
}

function alternativeNames(certificate: Certificate, kind: string): string[] {
  // Node escapes a comma inside a name: https://nodejs.org/api/crypto.html#x509subjectaltname
  const entries = certificate.subjectaltname?.split(", ") ?? [];
  return entries.flatMap((entry) =>
    entry.startsWith(`${kind}:`) ? entry.slice(kind.length + 1) : [],
  );
}

function commonNames(certificate: Certificate): string[] {
  return [certificate.subject?.CN ?? []].flat();
}

/** `*` stands for the whole first label, and never directly under a top-level domain. */
function covers(name: string, host: string): boolean {
  if (/[\u0080-\uffff]/.test(name)) return false;
  const [first, ...rest] = name.toLowerCase().replace(/\.$/, "").split(".");
  const [label, ...domain] = host.split(".");
  const isSameDomain = rest.length === domain.length && rest.join(".") === domain.join(".");
  return isSameDomain && (first === label || (first === "*" && rest.length >= 2));
}

function isAmong({ raw, issuerCertificate }: Certificate, trusted: readonly string[]): boolean {
  if (issuerCertificate === undefined) return false;
  const encoded = raw.toString("base64");
  return trusted.some((text) => text.replace(/\s/g, "").includes(encoded));
}

function hasWeakKey({ bits, modulus }: Certificate): boolean {
  return bits !== undefined && bits < (modulus === undefined ? 224 : 2048);
}

function hasWeakSignature({ raw }: Certificate): boolean {
  return WEAK_SIGNATURES.some((identifier) => raw.includes(identifier, 0, "hex"));
}
