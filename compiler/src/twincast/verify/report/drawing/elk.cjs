/**
 * Lays out the graphs on standard input with the elkjs whose path is the argument.
 *
 * Writes a line for each as soon as it is done: the graph with its positions, or null.
 */

const { readFileSync } = require("node:fs");
const { isMainThread, Worker, workerData } = require("node:worker_threads");

async function layOut({ library, graphs }) {
  const elk = new (require(library))();
  for (const graph of graphs) {
    const placed = await elk.layout(graph).catch(() => null);
    process.stdout.write(`${JSON.stringify(placed)}\n`);
  }
}

if (isMainThread) {
  // ELK recurses along a chain of nodes, and only a worker can have a larger stack on every system.
  new Worker(__filename, {
    workerData: { library: process.argv[2], graphs: JSON.parse(readFileSync(0, "utf8")) },
    resourceLimits: { stackSizeMb: 64 },
  });
} else {
  layOut(workerData);
}
