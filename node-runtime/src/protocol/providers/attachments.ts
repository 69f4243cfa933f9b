/**
 * The files that a model is shown with a message.
 *
 * A provider puts a mark where a file's contents belong. Once the request is written, each mark
 * becomes a piece that the World fills in, so the journal's requests stay small.
 */

import type { Json } from "../../values/json.ts";
import { isTextual } from "../../values/media.ts";
import { trim } from "../../values/text.ts";
import type { FilePiece, Wire } from "../effects.ts";
import type { File } from "../files.ts";

export type Form = "image" | "pdf" | "text" | "unshown";

// Those that all three APIs take.
const IMAGES = ["image/png", "image/jpeg", "image/gif", "image/webp"];
// In a JSON string every quotation mark is escaped, so no text can look like this.
const MARK =
  /\{"\$file":"([a-z0-9-]+)","as":"(base64|json)","before":("[^"\\]*(?:\\.[^"\\]*)*)"\}/g;

/** A file, and the text that introduces it. */
export type Attachment = { label: string; file: File };

export function formOf(file: File): Form {
  if (file.size === 0) return "unshown";
  if (IMAGES.includes(file.media_type)) return "image";
  if (file.media_type === "application/pdf") return "pdf";
  return isTextual(file.media_type) ? "text" : "unshown";
}

/** Each file after its label, and then the text. `encodeFile` gets only images and PDFs. */
export function partsOf(
  text: string,
  attachments: Attachment[],
  textType: string,
  encodeFile: (file: File) => Json,
): Json[] {
  const parts: Json[] = [];
  for (const attachment of attachments) {
    parts.push({ type: textType, text: labelOf(attachment) });
    if (["image", "pdf"].includes(formOf(attachment.file))) parts.push(encodeFile(attachment.file));
  }
  return trim(text) || parts.length === 0 ? [...parts, { type: textType, text }] : parts;
}

export function inBase64(file: File): Json {
  return mark(file, "base64", "");
}

export function asDataUrl(file: File): Json {
  return mark(file, "base64", `data:${file.media_type};base64,`);
}

export function withFilePieces(wire: Wire): Wire {
  return wire.flatMap((piece) => {
    if (typeof piece === "string") return splitAtMarks(piece);
    if (piece.kind !== "fields") return [piece];
    return [{ ...piece, fields: piece.fields.map(withFilePieces) }];
  });
}

/** The label, followed by the file's own text if it has any. */
function labelOf({ label, file }: Attachment): Json {
  return formOf(file) === "text" ? mark(file, "json", `${label}\n`) : label;
}

function mark(file: File, encoding: string, before: string): Json {
  return { $file: file.id, as: encoding, before };
}

function splitAtMarks(text: string): Wire {
  const pieces: Wire = [];
  let [start, closing] = [0, ""];
  for (const { 0: whole, 1: id, 2: encoding, 3: before, index } of text.matchAll(MARK)) {
    const piece = { kind: "file", id, encoding } as FilePiece;
    pieces.push(closing + text.slice(start, index) + before, piece);
    [start, closing] = [index + whole.length, '"'];
  }
  return [...pieces, closing + text.slice(start)];
}
