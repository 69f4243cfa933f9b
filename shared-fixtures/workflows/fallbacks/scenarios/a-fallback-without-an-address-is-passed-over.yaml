input: Where is A-1?
env: {SECOND_URL: null}
model:
  - {status: 400, fallback: [{}, {say: '{"answer": "Shipped."}'}]}
judge:
  - {fallback: 1}
expect: {stop_reason: completed}
