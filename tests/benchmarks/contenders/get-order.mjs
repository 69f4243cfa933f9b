// The Node peers' tool. It uses node:http as the floor does, since fetch would cost them more.

import { get } from "node:http";

export function getOrder({ id }) {
  const headers = { authorization: `Bearer ${process.env.ORDERS_TOKEN}` };
  return new Promise((resolve, reject) => {
    get(`${process.env.ORDERS_URL}/orders/${id}`, { headers }, (response) => {
      const chunks = [];
      response.on("data", (chunk) => chunks.push(chunk));
      response.on("end", () => resolve(Buffer.concat(chunks).toString()));
    }).on("error", reject);
  });
}
