/** An application that traces with the OpenTelemetry SDK, and prints the spans of two runs. */

import { createRequire } from "node:module";
import { run } from "gated-desk";

const require = createRequire(process.argv[2]);
const { SpanKind, SpanStatusCode } = require("@opentelemetry/api");
const sdk = require("@opentelemetry/sdk-trace-node");

const exporter = new sdk.InMemorySpanExporter();
new sdk.NodeTracerProvider({ spanProcessors: [new sdk.SimpleSpanProcessor(exporter)] }).register();

const env = { TEAM: "a" };
await run("a private matter", { approve: (call) => !call.args.input.includes("after"), env });
await run(7, { env });

const spans = exporter.getFinishedSpans();
const names = new Map(spans.map((span) => [span.spanContext().spanId, span.name]));
const described = spans.map((span) => ({
  name: span.name,
  parent: names.get(span.parentSpanContext?.spanId) ?? null,
  kind: SpanKind[span.kind],
  failed: span.status.code === SpanStatusCode.ERROR,
  attributes: span.attributes,
}));
console.log(JSON.stringify(described));
