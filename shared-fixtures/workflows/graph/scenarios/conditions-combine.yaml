input: {id: A-1}
tools:
  get_order: {json: {flag: false, note: 매우긴급함, items: [{sku: a}]}}
  escalate: {text: queued}
  reserve: {status: 204}
expect: {stop_reason: completed, final_output: {decision: queued, port: large}}
