/** The charsets from before Unicode, as browsers read them: https://encoding.spec.whatwg.org/. */

const MULTI_BYTE = ["euc-kr", "shift_jis", "euc-jp", "iso-2022-jp", "gb18030", "big5"];

/** Throws a `TypeError` for bytes that the charset does not have. */
export async function decodeLegacy(body: Buffer, name: string): Promise<string> {
  // Node's own decoders lack most Hangul syllables, and some read windows-1252 as Latin-1.
  const createDecoder = MULTI_BYTE.includes(name)
    ? (await import("@exodus/bytes/multi-byte.js")).createMultibyteDecoder
    : (await import("@exodus/bytes/single-byte.js")).createSinglebyteDecoder;
  return createDecoder(name)(body);
}
