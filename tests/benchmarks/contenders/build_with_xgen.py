"""Compiles the workflow with xgen-harness into a folder, as `packages` or as Python `source`."""

import dataclasses
import sys
from pathlib import Path

from xgen_harness.compile import (
    WorkflowSnapshot,
    build_npm_package,
    compile_and_pack,
    freeze_http_tool,
)

product, folder, orders_url = sys.argv[1:]
get_order = freeze_http_tool(
    name="get_order",
    description="Look up one order.",
    input_schema={"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]},
    call_url=f"{orders_url}/orders/{{id}}",
    call_method="GET",
    extra_call_spec={
        "path_params": ["id"],
        "secret_header_map": {"authorization": "ORDERS_AUTHORIZATION"},
        "allow_internal": True,
    },
)
config = {
    "provider": "openai",
    "model": "instant",
    "system_prompt": "Answer questions about orders.",
}
snapshot = WorkflowSnapshot.from_config(
    harness_config=config, gallery_name="two_lookups", gallery_version="1.0.0"
)
if product == "packages":
    build_npm_package(snapshot, out_dir=Path(folder), tool_definitions=[get_order])
built = compile_and_pack(
    snapshot.to_dict(),
    package_name="two_lookups_xgen",
    tool_definitions=[dataclasses.asdict(get_order)],
    out_dir=folder,
    format="wheel" if product == "packages" else "source",
)
print(built)
