/**
 * The program inside the JavaScript interpreter. docs/interpreters.md describes its requests.
 *
 * It is evaluated once, when the interpreter is built, and its last value gets `native` of
 * glue.wat. Every call starts from that state.
 */

(native) => {
  const FILE = "<code>";
  const PLACE = /<code>:(\d+)(?::(\d+))?/;
  const MODULE = 1;
  const COMPILE_ONLY = 1 << 5;
  const MOST_LINES = 1000;
  const LONGEST_TEXT = 10_000;
  // A name that no source has, under which a module gives up a `main` that it does not export.
  const MAIN = "twincast$main";
  // Strings, comments and defaults such as `= []`, which say nothing of a function's parameters.
  const PLAIN_LITERAL =
    /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\/\/.*|\/\*[\s\S]*?\*\/|(?<==\s*)(?:\[\]|\{\})/g;
  const { parse, stringify } = JSON;

  // Surroundings

  let room = MOST_LINES;

  function print(...values) {
    if (room === 0) return;
    const lines = values.map(show).join(" ").split("\n", room);
    room -= lines.length;
    for (const line of lines) native(line.slice(0, LONGEST_TEXT).toWellFormed());
  }

  function show(value) {
    if (typeof value !== "object" || value instanceof Error) return String(value);
    try {
      return String(stringify(value));
    } catch {
      return Object.prototype.toString.call(value);
    }
  }

  /** The generator is xoshiro128**: https://prng.di.unimi.it */
  function seed(text) {
    let [a, b, c, d] = text.match(/.{8}/g).map((word) => Number.parseInt(word, 16));
    const rotate = (word, bits) => (word << bits) | (word >>> (32 - bits));
    function next() {
      const word = Math.imul(rotate(Math.imul(b, 5), 7), 9);
      const shifted = b << 9;
      c ^= a;
      d ^= b;
      b ^= c;
      a ^= d;
      c ^= shifted;
      d = rotate(d, 11);
      return word;
    }
    Math.random = () => ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53;
  }

  globalThis.console = { assert: (holds, ...values) => void (holds || print(...values)) };
  for (const name of "debug dir error group info log table trace warn".split(" ")) {
    console[name] = print;
  }
  for (const name of "count groupEnd time timeEnd".split(" ")) console[name] = () => {};
  // Its origin would be the moment of the build.
  globalThis.performance = { now: () => 0 };

  // Calling

  class Fault {
    constructor(code, detail = {}) {
      this.reply = `fault ${stringify({ fault: code, detail })}`;
    }
  }

  async function call({ source, arguments: given, most }) {
    const finder = `\nexport const ${MAIN} = typeof main === "undefined" ? null : main;`;
    const exported = await native(source + finder, FILE, MODULE);
    const main = exported.main ?? exported[MAIN];
    if (typeof main !== "function") throw new Fault("code_no_main");
    const result = await (Array.isArray(given) ? main(...given) : main(given));
    return `value ${new Writer(most).write(result, most.nesting) ?? "null"}`;
  }

  /** The line is that of the innermost call in the user's source. */
  function faultOf(error) {
    if (error instanceof Fault) return error;
    if (error instanceof InternalError && error.message === "out of memory") {
      return new Fault("code_memory");
    }
    const described = show(error).slice(0, LONGEST_TEXT);
    const line = error instanceof Error ? PLACE.exec(error.stack)?.[1] : undefined;
    if (line === undefined) return new Fault("code_raised", { error: described });
    return new Fault("code_raised", { error: described, cause: "at_line", line: Number(line) });
  }

  /** Writes a result as `JSON.stringify` would, but refuses what that would lose in silence. */
  class Writer {
    #most;
    #values = 0;
    #characters = 0;

    constructor(most) {
      this.#most = most;
    }

    write(given, levels) {
      const value = typeof given?.toJSON === "function" ? given.toJSON() : given;
      switch (typeof value) {
        case "string":
          this.#characters += value.length;
          if (this.#characters > this.#most.bytes) throw this.#beyond("bytes");
          return stringify(value);
        case "number":
          if (Number.isFinite(value)) return stringify(value);
          throw new Fault("code_result", { found: String(Math.abs(value)) });
        case "bigint":
          if (Number.isFinite(Number(value))) return String(value);
          throw new Fault("code_result", { cause: "range" });
        case "function":
        case "symbol":
          throw new Fault("code_result", { cause: "type", found: typeof value });
        default:
          return value !== null && typeof value === "object"
            ? this.#writeMembers(value, levels)
            : stringify(value);
      }
    }

    #writeMembers(value, levels) {
      const type = Object.prototype.toString.call(value).slice("[object ".length, -1);
      if (type !== "Array" && type !== "Object") {
        throw new Fault("code_result", { cause: "type", found: type });
      }
      if (levels === 0) throw this.#beyond("nesting");
      const members = type === "Array" ? value : Object.keys(value);
      this.#values += members.length;
      if (this.#values > this.#most.values) throw this.#beyond("values");
      if (type === "Array") {
        return `[${Array.from(value, (item) => this.write(item, levels - 1) ?? "null").join()}]`;
      }
      const written = members.map((key) => [this.write(key), this.write(value[key], levels - 1)]);
      const defined = written.filter(([, member]) => member !== undefined);
      return `{${defined.map((pair) => pair.join(":")).join()}}`;
    }

    #beyond(limit) {
      return new Fault("code_result", { cause: limit, most: this.#most[limit] });
    }
  }

  // Examining

  async function examine({ source }) {
    const found = { syntax_error: null, missing_imports: [], main: null };
    const error = mistakeIn(source);
    const imported = /^could not load module '(.*)'$/.exec(error?.message)?.[1];
    if (imported !== undefined) {
      const quoted = new RegExp(`["']${RegExp.escape(imported)}["']`);
      found.missing_imports = [{ name: imported, line: lineOf(source, quoted) }];
    } else if (error !== null) {
      const [, line = 1, column = 1] = PLACE.exec(error.stack) ?? [];
      found.syntax_error = { message: error.message, line: Number(line), column: Number(column) };
      return stringify(found);
    }
    // A module that cannot be linked says nothing of its names, so its text must do.
    const declaration = /\b(?:function\s*\*?|const|let|var|as)\s*\bmain\b/;
    if (error === null ? hasMain(source) : declaration.test(source)) {
      const parameters = error === null ? parametersOf(await declaredMain(source)) : null;
      const line = lineOf(source, declaration);
      found.main = { line, parameters, more_by_name: true, more_by_position: true };
    }
    return stringify(found);
  }

  function mistakeIn(source) {
    try {
      native(source, FILE, MODULE | COMPILE_ONLY);
      return null;
    } catch (error) {
      return error;
    }
  }

  function lineOf(source, pattern) {
    return source.slice(0, Math.max(source.search(pattern), 0)).split("\n").length;
  }

  /** Only a declared name can be exported, and none can be exported twice. */
  function hasMain(source) {
    const isDeclared = mistakeIn(`${source}\nexport { main as ${MAIN} };`) === null;
    return isDeclared || mistakeIn(`${source}\nlet ${MAIN}; export { ${MAIN} as main };`) !== null;
  }

  /** A function declaration exists before the first statement runs, and no other does run. */
  async function declaredMain(source) {
    try {
      await native(`throw main;${source}`, FILE, MODULE);
    } catch (thrown) {
      return typeof thrown === "function" ? String(thrown) : "";
    }
  }

  /** Those of `({text, limit = 3})` or of `(text, limit = 3)`. Null if they are less plain. */
  function parametersOf(declared) {
    const bare = declared.replace(PLAIN_LITERAL, "");
    const [, keys, names] = /^[^(]*\(\s*(?:\{([^{}()[\]`/]*)\}|([^{}()[\]`/]*)\))/.exec(bare) ?? [];
    const parameters = (keys ?? names)
      ?.split(",")
      .map((member) => member.trim())
      .filter((member) => member !== "" && !member.startsWith("..."))
      .map((member) => ({
        name: member.split(/\s*[:=]/)[0],
        required: !member.includes("="),
        by_name: keys !== undefined,
        by_position: keys === undefined,
      }));
    return parameters?.every(({ name }) => name !== "") ? parameters : null;
  }

  // Requests

  /** An integer beyond 2^53 − 1 becomes a `bigint`, as in the Node engine. */
  function read(request) {
    if (!/\d{16}/.test(request)) return parse(request);
    return parse(request, (_, value, { source }) =>
      /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? BigInt(source) : value,
    );
  }

  async function answer(request) {
    try {
      const asked = read(request);
      if (asked.task === "examine") return await examine(asked);
      seed(asked.seed);
      return await call(asked);
    } catch (error) {
      return faultOf(error).reply;
    }
  }

  return (request) => {
    let reply = new Fault("code_stalled").reply;
    answer(request).then((text) => {
      reply = text;
    });
    return () => reply;
  };
};
