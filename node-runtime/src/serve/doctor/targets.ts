/** All that a snapshot may contact, sub-workflows included. */

import {
  type Delivery,
  type McpCall,
  modelsOf,
  type RequestTemplate,
  type Spec,
  type TextTemplate,
  toolTraits,
  type Workflow,
} from "../../spec/index.ts";
import { canonical, sortedKeys } from "../../values/json.ts";

/** An HTTP address to check, under the name that its finding shows. */
export type Endpoint = { name: string; url: TextTemplate; delivery: Delivery };

/** Each once, though model nodes share their graph's model and tools. */
export function endpointsOf(spec: Spec): Endpoint[] {
  const endpoints: Endpoint[] = [];
  for (const workflow of workflows(spec)) {
    for (const { request, delivery } of calls(workflow)) {
      endpoints.push({ name: delivery.source, url: request.url, delivery });
      if (delivery.auth?.kind === "oauth2") {
        const name = `${delivery.source} (token)`;
        endpoints.push({ name, url: delivery.auth.request.url, delivery });
      }
    }
  }
  return [...new Map(endpoints.map((endpoint) => [identity(endpoint), endpoint])).values()];
}

/** The calls of each MCP server, one for each tool. */
export function serversOf(spec: Spec): McpCall[][] {
  const servers = new Map<string, Map<string, McpCall>>();
  for (const tool of workflows(spec).flatMap((workflow) => workflow.tools)) {
    const call = toolTraits(tool).mcp;
    if (call === undefined) continue;
    const { source } = call.delivery;
    servers.set(source, (servers.get(source) ?? new Map()).set(call.tool, call));
  }
  return [...servers.values()].map((calls) => [...calls.values()]);
}

function identity(endpoint: Endpoint): string {
  return canonical([endpoint.name, endpoint.url]);
}

function workflows(spec: Spec): Workflow[] {
  return [spec, ...sortedKeys(spec.workflows).map((key) => spec.workflows[key] as Workflow)];
}

function* calls(workflow: Workflow): Iterable<{ request: RequestTemplate; delivery: Delivery }> {
  for (const use of modelsOf(workflow)) yield use.model;
  for (const { embed, request } of workflow.tools.map(toolTraits)) {
    if (embed) yield embed;
    if (request) yield request;
  }
}
