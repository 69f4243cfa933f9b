// The concierge's host functions. Some arguments make them misbehave.

import { setTimeout } from "node:timers/promises";

export async function find_guest({ email, nights = 1 }) {
  if (email === "nobody") throw new Error("no such guest");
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
