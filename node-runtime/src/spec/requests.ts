/** Requests, to a model or to a service. */

import type { Template, TextTemplate } from "./templates.ts";

/**
 * `url` has no query, and its literal parts are already percent-encoded.
 *
 * Header names are in lower case, and `content-type` is among them when there is a body.
 */
export type RequestTemplate = {
  method: string;
  url: TextTemplate;
  query: [string, Template][];
  headers: [string, Template][];
  body: Template | null;
};

/**
 * How the World sends a request.
 *
 * `source` is the name that `TWINCAST_REROUTE` knows it by. `timeout` is the seconds allowed for
 * one attempt, and `retry_waits` holds the seconds before each further attempt. `reach` is
 * `operator` (anywhere) or `guarded` (the address rule applies).
 */
export type Delivery = {
  source: string;
  timeout: number;
  retry_waits: number[];
  reach: "operator" | "guarded";
};

/**
 * One kind of model call. The provider builds the scope of `request`.
 *
 * That scope has `messages`; `tools`, the JSON text of the offered declarations, absent when
 * there are none; and `system`, for providers that keep it apart from the messages.
 */
export type Model = {
  provider: "openai-compatible";
  name: string;
  request: RequestTemplate;
  delivery: Delivery;
};
