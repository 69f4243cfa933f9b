/** Host functions that ask the mock server what to do. */

import { request } from "node:http";
import { text } from "node:stream/consumers";
import { readJson, writeJson } from "./json.mjs";

/** The server is the one local address allowed. */
function ask(name, args, { signal, step }) {
  const url = `http://${process.env.TWINCAST_ALLOW_LOCAL}/${name}`;
  const options = { method: "POST", headers: { "twincast-step": step }, agent: false, signal };
  return new Promise((resolve, reject) => {
    request(url, options, (response) => resolve(text(response)))
      .on("error", reject)
      .end(writeJson(args));
  });
}

export function scripted(name) {
  return async (args, context) => {
    const reply = readJson(await ask(name, args, context));
    if ("error" in reply) throw new Error(reply.error);
    for (const path of reply.bytes) {
      const holder = path.slice(0, -1).reduce((outer, key) => outer[key], reply);
      holder[path.at(-1)] = Buffer.from(holder[path.at(-1)], "base64");
    }
    return reply.value;
  };
}
