// The installed tarball's API, for repeat.mjs.

import { run } from "two-lookups";

const session = process.env.BENCHMARK_SESSION;

export async function answer(question) {
  return (await run(question, { session })).final_output;
}
