# By page, what the docs' programs meet and what must come of them.
#   scenario     The input that a program must give, and the replies to each of its runs
#   steps        The requests that each run sends, once each
#   result       Fields of the program's variable `result` when it ends
#   python, js   How many runs the program makes, what is typed to it, and all that it prints

docs/guides/approvals.md:
  scenario:
    input: Refund A-1001
    model:
      - call: {refund: {id: A-1001, amount: 120}}
      - say: Order A-1001 is refunded.
    tools:
      refund: {json: {refunded: true}}
  steps: [1.model.1, 3.tool.refund.1, 4.model.2] # The approval is step 2, and sends nothing.
  result:
    stop_reason: completed
    final_output: Order A-1001 is refunded.
    tools_used: [{name: refund, status: ok}]
  python:
    runs: 2
    typed: "y\n"
    prints: "{'tool': 'refund', 'args': {'id': 'A-1001', 'amount': 120}}? "
  js: {runs: 1, prints: ""}

docs/guides/applications.md:
  scenario:
    input: Which plan do I have?
    model:
      - call: {find_customer: {email: kim@example.com}}
      - say: You have gold.
  steps: [1.model.1, 3.model.2] # The program's own function is step 2.
  result:
    tools_used: [{name: find_customer, status: ok}]
  python: {runs: 1, prints: "You have gold.\n"}
  js: {runs: 1, prints: "You have gold.\n"}

docs/guides/streaming.md:
  scenario:
    input: Where is A-1001?
    model:
      - {say: Let me look, call: {get_order: {id: A-1001}}}
      - say: It has shipped.
    tools:
      get_order: {json: {status: shipped}}
  steps: [1.model.1, 2.tool.get_order.1, 3.model.2]
  result: {final_output: It has shipped.}
  python: {runs: 1, prints: "Let me look [withdrawn]\nIt has shipped."}
  js: {runs: 1, prints: "Let me look [withdrawn]\nIt has shipped."}

README.md: &readme
  scenario:
    input: Where is A-1001?
    model:
      - call: {get_order: {id: A-1001}}
      - say: Order A-1001 has shipped.
    tools:
      get_order: {json: {status: shipped}}
  steps: [1.model.1, 2.tool.get_order.1, 3.model.2]
  result:
    final_output: Order A-1001 has shipped.
    tools_used: [{name: get_order, status: ok}]
  python: {runs: 1, prints: ""}
  js: {runs: 1, prints: ""}

docs/reference/packages.md:
  <<: *readme
  python: {runs: 1, prints: "Order A-1001 has shipped.\n"}
  js: {runs: 1, prints: "Order A-1001 has shipped.\n"}

docs/guides/tutorial.md:
  scenario:
    input: Order A-1001 is late.
    model:
      - call: [{get_order: {id: A-1001}}, {days_late: {due: "2025-12-24"}}]
      - say: "Summary: A-1001 is late. Write to kim@example.com."
    tools:
      get_order: {json: {status: shipped}}
  steps: [2.model.1, 3.tool.get_order.1, 5.model.2] # The clock is step 1, and code sends nothing.
  result:
    tools_used: [{name: get_order, status: ok}, {name: days_late, status: ok}]
    criteria_applied:
      - {name: labelled, attempt: 1, score: 1, passed: true}
      - {name: looked_up, attempt: 1, score: 1, passed: true}
  python: {runs: 1, prints: "completed Summary: A-1001 is late. Write to [email].\n"}
  js: {runs: 1, prints: "completed Summary: A-1001 is late. Write to [email].\n"}
