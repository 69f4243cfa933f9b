// The concierge's host functions. Some arguments make them misbehave.

import { setTimeout } from "node:timers/promises";

class Guest {
  password = "hidden";

  toJSON() {
    return { name: "Kim", since: { toJSON: () => "2026-01-31" } };
  }
}

export async function find_guest({ email, nights = 1 }) {
  if (email === "nobody") throw new Error("no such guest");
  if (email === "gone") throw new DOMException("gave up", "AbortError");
  if (email === "row") return new Guest();
  if (email === "sheet") {
    return { all: [{ name: "guests.csv", data: Buffer.from("\ufeffkim,7", "utf16le") }] };
  }
  return email === "odd" ? Date.now : [email, nights];
}

export async function book({ room }, { signal }) {
  if (room === "slow") await setTimeout(60_000, null, { signal });
}

export function refund({ amount }) {
  console.log("refunding");
  return `paid ${amount}`;
}

export function stamp({ document }) {
  const data = Buffer.concat([document.data, Buffer.from("!")]);
  return { name: "stamped.pdf", media_type: "application/pdf", data };
}
