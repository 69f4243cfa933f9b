"""An application that traces with the OpenTelemetry SDK, and prints the spans of two runs."""

import json

from gated_desk import run
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

exporter = InMemorySpanExporter()
provider = TracerProvider()
provider.add_span_processor(SimpleSpanProcessor(exporter))
trace.set_tracer_provider(provider)

run(
    "a private matter", approve=lambda call: "after" not in call["args"]["input"], env={"TEAM": "a"}
)
run(7, env={"TEAM": "a"})

spans = exporter.get_finished_spans()
names = {span.context.span_id: span.name for span in spans}
described = [
    {
        "name": span.name,
        "parent": span.parent and names[span.parent.span_id],
        "kind": span.kind.name,
        "failed": not span.status.is_ok,
        "attributes": dict(span.attributes),
    }
    for span in spans
]
print(json.dumps(described))
