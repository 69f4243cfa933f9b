input: {id: A-1}
tools:
  get_order: {json: {total: 100, items: [{sku: a}]}}
  escalate: {json: {ticket: 7}}
  reserve: {status: 204}
expect:
  stop_reason: completed
  tools_used: [get_order, escalate, reserve]
  final_output: {decision: {ticket: 7}, port: large}
  requests:
    2.tool.escalate.1: {body: {desk: "0042", id: A-1}}
