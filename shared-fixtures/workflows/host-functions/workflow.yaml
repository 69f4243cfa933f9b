twincast: 1
name: host-functions
version: 1.0.0
description: An agent whose tools are functions of its application, which also keeps its history.
model: {provider: openai-compatible, name: scripted, base_url: "${LLM_URL}", api_key: "${LLM_KEY}"}
prompt: Serve the customer.
history: {turns: 2}
tools:
  find-customer:
    description: Look up a customer.
    args: {email: string, filter: {optional: true}}
    host: true
    read_only: true
  refund:
    description: Refund an order.
    args: {id: string, amount: number}
    host: true
  notify:
    description: Tell the warehouse.
    host: true
    timeout: 1
  receipts:
    description: Make the receipts for the customer.
    host: true
    read_only: true
    artifact: true
  scan:
    description: Scan the parcel.
    host: true
    read_only: true
  keep:
    description: Keep a file.
    args: {document: file}
    host: true
guards:
  - {redact: card, check: [input, tool_result]}
  - {tool: find-customer, deny: '@rival\.', check: tool_args}
  - {tool: refund, only_after: find-customer}
  - {tool: refund, approve: true, when: {at: amount, minimum: 100}}
