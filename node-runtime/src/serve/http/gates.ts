/** The checks that a request passes before an SDK sees it. Each wraps an application. */

import { createHash, timingSafeEqual } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { parseAuthority } from "../../values/url.ts";
import { parseAddress, zone } from "../../world/http/address.ts";
import { type Audience, parseOrigin } from "./settings.ts";

export type App = (request: Request) => Promise<Response>;

export const SMALL_BODY_BYTES = 64 * 1024;

const LARGEST_BODIES_AT_ONCE = 32;

const FOREIGN_HOST =
  "This server does not answer to that host name. " +
  "Its operator can add the name to TWINCAST_ALLOWED_HOSTS.";
const FOREIGN_ORIGIN =
  "This server does not answer pages of that origin. " +
  "Its operator can add the origin to TWINCAST_ALLOWED_ORIGINS.";
const NO_TOKEN = "This server needs a token. Send it in the header Authorization: Bearer TOKEN.";
const WRONG_TOKEN = "The bearer token is not this server's.";

export function refusal(
  status: number,
  message: string,
  headers: Record<string, string> = {},
): Response {
  const error = { code: -32600, message };
  return Response.json({ jsonrpc: "2.0", id: null, error }, { status, headers });
}

/** Refuses a foreign Host or Origin, and lets browsers call from the listed origins. */
export function checkAudience(app: App, audience: Audience): App {
  return async (request) => {
    const [host] = parseAuthority(request.headers.get("host") ?? "") ?? [""];
    const origin = parseOrigin(request.headers.get("origin") ?? "");
    const isLocal =
      origin !== null && zone(origin.host) === "loopback" && zone(host) === "loopback";
    // DNS rebinding needs a name, so an address is never foreign.
    // https://modelcontextprotocol.io/specification/2025-06-18/basic/transports
    if (
      parseAddress(host) === null &&
      zone(host) !== "loopback" &&
      !audience.hosts.includes(host)
    ) {
      return refusal(403, FOREIGN_HOST);
    }
    if (audience.origins.some((listed) => isDeepStrictEqual(listed, origin))) {
      return shareWithBrowser(app, request);
    }
    if (request.headers.has("origin") && !isLocal) return refusal(403, FOREIGN_ORIGIN);
    return app(request);
  };
}

export function checkToken(app: App, token: string): App {
  return async (request) => {
    const given = /^bearer +(.+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
    if (given === undefined) return refusal(401, NO_TOKEN, { "www-authenticate": "Bearer" });
    if (!timingSafeEqual(fingerprint(given), fingerprint(token))) {
      return refusal(401, WRONG_TOKEN, { "www-authenticate": 'Bearer error="invalid_token"' });
    }
    return app(request);
  };
}

/**
 * Refuses a body over `limit` bytes, and hands on any other in one piece.
 *
 * Large bodies share a fixed room until they are answered. A small one, such as a cancellation,
 * always passes.
 */
export function checkBody(app: App, limit: number): App {
  const room = LARGEST_BODIES_AT_ONCE * limit;
  const tooLarge = `The request is larger than ${limit} bytes. Send a smaller input.`;
  const noRoom = `Large requests may hold ${room} bytes at once. Try again shortly.`;
  let held = 0;
  return async (request) => {
    if (request.body === null) return app(request);
    const { url, method, headers, signal } = request;
    let taken = 0;
    const admit = (length: number) => {
      if (length > limit) return refusal(413, tooLarge);
      if (length > Math.max(taken, SMALL_BODY_BYTES) && !signal.aborted) {
        if (held + length - taken > room) return refusal(503, noRoom);
        [held, taken] = [held + length - taken, length];
      }
      return null;
    };
    // The signal comes when the answer has been sent, and when the client has gone.
    signal.addEventListener("abort", () => {
      held -= taken;
    });
    const body = await readBody(request, admit);
    if (body instanceof Response) return body;
    return app(withSignal(new Request(url, { method, headers, body }), signal));
  };
}

/** A signal that is given to the constructor is followed only until the request is collected. */
export function withSignal(request: Request, signal: AbortSignal): Request {
  return Object.defineProperty(request, "signal", { value: signal });
}

async function shareWithBrowser(app: App, request: Request): Promise<Response> {
  const sharing = {
    "access-control-allow-origin": request.headers.get("origin") ?? "",
    "access-control-allow-methods": "GET, POST, DELETE",
    "access-control-allow-headers": request.headers.get("access-control-request-headers") ?? "",
    "access-control-expose-headers": "mcp-session-id, www-authenticate",
    vary: "origin",
  };
  const response =
    request.method === "OPTIONS" ? new Response(null, { status: 204 }) : await app(request);
  for (const [name, value] of Object.entries(sharing)) response.headers.set(name, value);
  return response;
}

/** Digests are of one length, so the time taken to compare them does not tell the token's. */
function fingerprint(token: string): Buffer {
  return createHash("sha256").update(token).digest();
}

/** The body, or the refusal that `admit` has for its declared length or its length so far. */
async function readBody(
  request: Request,
  admit: (length: number) => Response | null,
): Promise<Buffer | Response> {
  const early = admit(Number(request.headers.get("content-length")));
  if (early) return early;
  const chunks = [];
  let length = 0;
  for await (const chunk of request.body ?? []) {
    chunks.push(chunk);
    length += chunk.length;
    const refused = admit(length);
    if (refused) return refused;
  }
  return Buffer.concat(chunks);
}
