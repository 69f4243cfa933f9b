/** The application's side of a run. It mirrors `host.py`. */

process.removeAllListeners("warning").on("warning", (warning) => {
  if (warning.name !== "TwincastWarning") console.error(warning);
});

/** The replacer for `JSON.stringify`, which has called a buffer's `toJSON` by then. */
export function marking(key, value) {
  if (this[key] instanceof Uint8Array) return { $bytes: Buffer.from(this[key]).toString("latin1") };
  return typeof value === "bigint" ? { $integer: String(value) } : value;
}

export function unmarking(_, value) {
  if (value?.$bytes !== undefined) return Buffer.from(value.$bytes, "latin1");
  return value?.$integer ? BigInt(value.$integer) : value;
}

export function listener(seen) {
  return (event) => {
    if (["text_delta", "text_reset"].includes(event.type)) seen.deltas.push(event.text ?? null);
    else seen.events.push(event);
  };
}

export function functions(answers, note) {
  const call = (name, args, { step }) => {
    note(name, JSON.parse(JSON.stringify(args, marking)), step);
    const answer = answers[name][Buffer.byteLength(args.id) % answers[name].length];
    if ("raises" in answer) throw new Error(answer.raises);
    if ("echoes" in answer) return args;
    return "returns" in answer ? answer.returns : Number.NaN;
  };
  return {
    consult: async (args, context) => call("consult", args, context),
    book: (args, context) => call("book", args, context),
    convert: (args, context) => call("convert", args, context),
  };
}
