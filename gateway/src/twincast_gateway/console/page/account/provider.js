// Signing in with the gateway's OAuth provider. The tab keeps all that the flow must remember.

import { signInStep } from "../gateway.js";
import { words } from "../words/index.js";

const BEGUN = "twincast-sign-in";
const REFRESH_TOKEN = "twincast-refresh-token";
const SIGNED_OUT = "twincast-signed-out";

/** The address to which the provider sends people back, or null if there is no provider. */
export async function page() {
  return (await signInStep().catch(() => null))?.page ?? null;
}

export async function leaveFor(page) {
  // What is stored under this origin could not be read under that one.
  if (new URL(page).origin !== location.origin) return location.assign(page + location.hash);
  const { address, state, verifier } = await signInStep({
    asks_again: sessionStorage.getItem(SIGNED_OUT) !== null,
  });
  sessionStorage.setItem(BEGUN, JSON.stringify({ state, verifier, hash: location.hash }));
  location.assign(address);
}

/** Null unless the provider has just sent the person back. */
export async function returnedToken() {
  const answer = new URLSearchParams(location.search);
  if (!answer.has("code") && !answer.has("error")) return null;
  const begun = JSON.parse(sessionStorage.getItem(BEGUN));
  sessionStorage.removeItem(BEGUN);
  history.replaceState(null, "", location.pathname + (begun?.hash ?? ""));
  // A link with someone else's code would sign this tab in as them.
  if (begun?.state !== answer.get("state")) throw new Error(words.signInNotBegunHere);
  if (answer.has("error")) throw new Error(words.providerRefused(answer.get("error")));
  const token = await fetchTokens({ code: answer.get("code"), verifier: begun.verifier });
  sessionStorage.removeItem(SIGNED_OUT);
  return token;
}

export async function refreshedToken() {
  const token = sessionStorage.getItem(REFRESH_TOKEN);
  return token ? fetchTokens({ refresh_token: token }) : null;
}

export function forgetTokens() {
  sessionStorage.removeItem(REFRESH_TOKEN);
}

/** The provider still knows the person, so it is told to ask who comes next. */
export function noteSignOut() {
  sessionStorage.setItem(SIGNED_OUT, "");
}

export function wasUsed() {
  return sessionStorage.getItem(REFRESH_TOKEN) !== null;
}

async function fetchTokens(step) {
  const granted = await signInStep(step);
  sessionStorage.setItem(REFRESH_TOKEN, granted.refresh_token ?? step.refresh_token ?? "");
  return granted.access_token;
}
