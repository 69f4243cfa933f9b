/**
 * Plays cases on the Node engine, with a mutant or with probes: `node node_worker.mjs BUNDLE`.
 * `workers.py` has the protocol.
 *
 * The bundle holds all the mutants, each behind a switch. It is evaluated anew for each, so that
 * tables are built with the mutant and no cache outlives it.
 */

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { compileFunction } from "node:vm";

const parameters = ["module", "require", "activeMutant", "reachedMutants"];
const evaluate = compileFunction(readFileSync(process.argv[2], "utf8"), parameters);
const reached = new Uint8Array(2 ** 16);
const suites = new Map();
const players = new Map();
let engine;
let hasProbes = false;

function takeReached() {
  const numbers = [];
  for (let at = reached.indexOf(1); hasProbes && at >= 0; at = reached.indexOf(1, at + 1)) {
    numbers.push(String(at));
  }
  reached.fill(0);
  return numbers;
}

function load({ mutant, probes }) {
  const module = {};
  hasProbes = probes;
  players.clear();
  reached.fill(0);
  evaluate(module, createRequire(import.meta.url), mutant?.switch ?? -1, reached);
  engine = module.exports;
  return { reached: takeReached() };
}

async function play(job) {
  if (!suites.has(job.suite)) suites.set(job.suite, JSON.parse(readFileSync(job.suite, "utf8")));
  const suite = suites.get(job.suite);
  const started = process.cpuUsage();
  if (!players.has(job.suite)) players.set(job.suite, new engine.Player(suite));
  const seen = await players.get(job.suite).play(suite.cases[job.case]);
  const { user, system } = process.cpuUsage(started);
  return { seen, seconds: (user + system) / 1e6, reached: takeReached() };
}

for await (const line of createInterface({ input: process.stdin })) {
  const job = JSON.parse(line);
  let answer;
  try {
    answer = "mutant" in job ? load(job) : await play(job);
  } catch (error) {
    answer = { crash: String(error?.stack ?? error) };
  }
  process.stdout.write(`${JSON.stringify(answer)}\n`);
}
process.exit();
