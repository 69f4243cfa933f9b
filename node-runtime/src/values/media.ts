/** Media types: which one a file has, and what can be done with it. */

import { lower, trim } from "./text.ts";

export const UNKNOWN = "application/octet-stream";

const OFFICE = "application/vnd.openxmlformats-officedocument";
// Each type with its extensions, the usual one first. A system's own table differs by machine.
const EXTENSIONS = new Map([
  ["image/png", "png"],
  ["image/jpeg", "jpg jpeg jfif"],
  ["image/gif", "gif"],
  ["image/webp", "webp"],
  ["image/heic", "heic"],
  ["image/avif", "avif"],
  ["image/bmp", "bmp"],
  ["image/tiff", "tiff tif"],
  ["image/svg+xml", "svg"],
  ["audio/mpeg", "mp3"],
  ["audio/wav", "wav"],
  ["audio/mp4", "m4a"],
  ["audio/ogg", "ogg"],
  ["video/mp4", "mp4"],
  ["video/webm", "webm"],
  ["text/plain", "txt text log ini conf toml sql rst tex srt vtt py js ts java go rs c h sh css"],
  ["text/markdown", "md markdown"],
  ["text/csv", "csv"],
  ["text/tab-separated-values", "tsv"],
  ["text/html", "html htm"],
  ["text/calendar", "ics"],
  ["application/json", "json"],
  ["application/jsonl", "jsonl ndjson"],
  ["application/xml", "xml"],
  ["application/yaml", "yaml yml"],
  ["application/pdf", "pdf"],
  ["application/zip", "zip"],
  ["application/gzip", "gz"],
  ["application/msword", "doc"],
  ["application/vnd.ms-excel", "xls"],
  [`${OFFICE}.wordprocessingml.document`, "docx"],
  [`${OFFICE}.spreadsheetml.sheet`, "xlsx"],
  [`${OFFICE}.presentationml.presentation`, "pptx"],
]);
const SIGNATURES: [string, RegExp][] = [
  ["image/png", /^\x89PNG/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF8[79]a/],
  ["image/webp", /^RIFF.{4}WEBP/s],
  ["application/pdf", /^%PDF-/],
];
const SIGNATURE_BYTES = 12;
// These are said of a file that is not known. Browsers on Windows say the last of any CSV file.
const VAGUE = ["", UNKNOWN, "binary/octet-stream", "application/vnd.ms-excel"];
const MEDIA_TYPE = /^[a-z0-9][a-z0-9!#$&^_.+-]{0,126}\/[a-z0-9][a-z0-9!#$&^_.+-]{0,126}$/;
const TEXTUAL = /^text\/|[/+-](?:csv|json|jsonl|ndjson|xml|yaml|javascript|urlencoded)$/;

export function isMediaType(text: string): boolean {
  return MEDIA_TYPE.test(text);
}

/** The declared type, or else that of the name. Providers refuse a PNG that is called a JPEG. */
export function mediaTypeOf(name: string, declared: string, data: Uint8Array): string {
  let kind = lower(trim(declared.split(";", 1)[0] as string));
  if (!isMediaType(kind)) kind = "";
  if (VAGUE.includes(kind)) {
    const extension = name.includes(".") ? lower(name.slice(name.lastIndexOf(".") + 1)) : "";
    const hasExtension = ([, listed]: [string, string]) => listed.split(" ").includes(extension);
    const named = extension ? [...EXTENSIONS].find(hasExtension) : undefined;
    const usual = !kind && data.length > 0 && isUtf8(data) ? "text/plain" : UNKNOWN;
    kind = named?.[0] ?? (kind === VAGUE.at(-1) ? kind : usual);
  }
  if (kind !== UNKNOWN && !kind.startsWith("image/")) return kind;
  const start = String.fromCharCode(...data.subarray(0, SIGNATURE_BYTES));
  return SIGNATURES.find(([, pattern]) => pattern.test(start))?.[0] ?? kind;
}

export function extensionOf(kind: string): string {
  return EXTENSIONS.get(kind)?.split(" ")[0] ?? (isTextual(kind) ? "txt" : "bin");
}

export function isTextual(kind: string): boolean {
  return TEXTUAL.test(kind);
}

export function isAccepted(kind: string, patterns: string[]): boolean {
  return [kind, `${kind.split("/")[0]}/*`, "*/*"].some((each) => patterns.includes(each));
}

/** Whether the bytes are text. UTF-16 without a byte order mark shows by its zero bytes. */
export function isUtf8(data: Uint8Array): boolean {
  try {
    return !new TextDecoder("utf-8", { fatal: true }).decode(data).includes("\0");
  } catch {
    return false;
  }
}
