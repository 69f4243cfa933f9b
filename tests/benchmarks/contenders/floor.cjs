// The least that Node can do to make the workflow's requests: node:http, no checks, and no
// ES module loader.

const { request } = require("node:http");

const GET_ORDER = {
  name: "get_order",
  description: "Look up one order.",
  parameters: {
    type: "object",
    properties: { id: { type: "string" } },
    required: ["id"],
    additionalProperties: false,
  },
};

function send(method, url, headers, body) {
  return new Promise((resolve, reject) => {
    const outgoing = request(url, { method, headers }, (response) => {
      const chunks = [];
      response.on("data", (chunk) => chunks.push(chunk));
      response.on("end", () => resolve(Buffer.concat(chunks).toString()));
    });
    outgoing.on("error", reject).end(body);
  });
}

async function answer(question) {
  const { LLM_URL, ORDERS_URL, ORDERS_TOKEN } = process.env;
  const tools = [{ type: "function", function: GET_ORDER }];
  const json = { "content-type": "application/json" };
  const bearer = { authorization: `Bearer ${ORDERS_TOKEN}` };
  const messages = [
    { role: "system", content: "Answer questions about orders." },
    { role: "user", content: question },
  ];
  for (;;) {
    const body = JSON.stringify({ model: "instant", messages, tools });
    const reply = await send("POST", `${LLM_URL}/chat/completions`, json, body);
    const { message } = JSON.parse(reply).choices[0];
    if (!message.tool_calls) return message.content;
    messages.push(message);
    for (const call of message.tool_calls) {
      const order = JSON.parse(call.function.arguments).id;
      const content = await send("GET", `${ORDERS_URL}/orders/${order}`, bearer);
      messages.push({ role: "tool", tool_call_id: call.id, content });
    }
  }
}

module.exports = { answer };
if (require.main === module) answer(process.argv[2]).then(console.log);
