// The installed tarball's API, for repeat.mjs.

import { run } from "coded";

export async function answer(question) {
  return (await run(question)).final_output;
}
