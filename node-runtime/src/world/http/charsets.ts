/** Turns a body into text, by the charset that its reply declares. Nothing is guessed. */

import { log } from "../../debug.ts";
import { Failure } from "../failure.ts";
import { decodeLegacy } from "./legacy-charsets.ts";

const CHARSET = /;[ \t]*charset[ \t]*=[ \t]*["']?([^"'; \t]+)/;
const WINDOWS_PAGES = [1250, 1251, 1252, 1253, 1254, 1255, 1256, 1257, 1258];
const ISO_PARTS = [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 14, 15, 16];
// Each charset with its other labels. Only a label's letters and digits count.
const LABELS: Record<string, string> = {
  "utf-8": "usascii ascii ansix341968 utf8mb4 utf8sig",
  latin1: "iso88591 iso885911987 l1",
  "utf-16": "ucs2 unicode",
  "utf-16le": "",
  "utf-16be": "",
  "euc-kr": "cp949 ms949 windows949 xwindows949 uhc ksc56011987 ksc5601",
  shift_jis: "sjis xsjis windows31j cp932 ms932 mskanji",
  "euc-jp": "xeucjp",
  "iso-2022-jp": "",
  gb18030: "gbk xgbk gb2312 gb231280 euccn cp936 ms936 windows936",
  big5: "big5hkscs cnbig5 xxbig5 cp950 ms950 windows950",
  "windows-874": "cp874 tis620",
  "koi8-r": "",
  "koi8-u": "",
  ibm866: "cp866",
  macintosh: "macroman xmacroman",
  ...Object.fromEntries(WINDOWS_PAGES.map((page) => [`windows-${page}`, `cp${page}`])),
  ...Object.fromEntries(ISO_PARTS.map((part) => [`iso-8859-${part}`, ""])),
  "iso-8859-2": "latin2 l2",
  "iso-8859-8": "iso88598i",
  "iso-8859-9": "latin5 l5",
  "iso-8859-15": "latin9 l9",
};
const PUNCTUATION = /[^a-z0-9]/g;
const NAMES = new Map(
  Object.entries(LABELS).flatMap(([name, labels]) =>
    [name, ...labels.split(" ").filter(Boolean)].map((label) => [
      label.replace(PUNCTUATION, ""),
      name,
    ]),
  ),
);
// For an unassigned byte, one engine's decoder fails where the other's gives one of these.
const UNASSIGNED = /[\x80-\x9f\uf8f0-\uf8f3]/;
const DECODER = new TextDecoder();

export function charset(contentType: string): string {
  return CHARSET.exec(contentType.toLowerCase())?.[1] ?? "utf-8";
}

/** Bad bytes become U+FFFD in UTF-8. In any other charset they fail the call. */
export async function decode(body: Buffer, label: string): Promise<string> {
  const name = NAMES.get(label.replace(PUNCTUATION, ""));
  if (name === "utf-8" || body.length === 0) return DECODER.decode(body);
  if (name === "latin1") return body.toString("latin1");
  if (name === undefined) {
    log(`the charset ${label} is not supported`);
    throw new Failure("undecodable", { cause: "charset", charset: label });
  }
  try {
    if (name.startsWith("utf-16")) return decodeUtf16(body, name);
    const text = await decodeLegacy(body, name);
    if (!UNASSIGNED.test(text)) return text;
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  log(`the body is not ${label}`);
  throw new Failure("undecodable");
}

/** Plain `utf-16` is little-endian, unless its byte order mark says otherwise. */
function decodeUtf16(body: Buffer, name: string): string {
  const hasBigEndianMark = body[0] === 0xfe && body[1] === 0xff;
  const isBigEndian = name === "utf-16be" || (name === "utf-16" && hasBigEndianMark);
  return new TextDecoder(isBigEndian ? "utf-16be" : "utf-16le", { fatal: true }).decode(body);
}
