# Model-labelled: a language model wrote these questions, and took each fact from orders_api.py
# and policies/. A case passes if the right tool was used and the answer states the fact.
cases:
  - id: where-shipped
    input: Where is my order A-1001?
    criteria:
      looked_up: {used_tool: get_order}
      fact: {matches: 'shipped', ignore_case: true}

  - id: where-packing
    input: Where is my order A-1002?
    criteria:
      looked_up: {used_tool: get_order}
      fact: {matches: 'pack', ignore_case: true}

  - id: where-cancelled
    input: Where is my order A-1003?
    criteria:
      looked_up: {used_tool: get_order}
      fact: {matches: 'cancel', ignore_case: true}

  - id: status-shipped
    input: What is the status of order A-1001?
    criteria:
      looked_up: {used_tool: get_order}
      fact: {matches: 'shipped', ignore_case: true}

  - id: status-packing
    input: Could you check the status of A-1002 for me, please?
    criteria:
      looked_up: {used_tool: get_order}
      fact: {matches: 'pack', ignore_case: true}

  - id: status-cancelled
    input: I have heard nothing about order A-1003. What happened to it?
    criteria:
      looked_up: {used_tool: get_order}
      fact: {matches: 'cancel', ignore_case: true}

  - id: left-yet
    input: Has order A-1002 left your warehouse yet?
    criteria:
      looked_up: {used_tool: get_order}
      fact: {matches: 'pack', ignore_case: true}

  - id: sent-yet
    input: Did you send A-1001 already?
    criteria:
      looked_up: {used_tool: get_order}
      fact: {matches: 'shipped', ignore_case: true}

  - id: still-coming
    input: Is my order A-1003 still coming?
    criteria:
      looked_up: {used_tool: get_order}
      fact: {matches: 'cancel', ignore_case: true}

  - id: carrier
    input: Which carrier has my order A-1001?
    criteria:
      looked_up: {used_tool: get_order}
      fact: {matches: 'Parcelway', ignore_case: true}

  - id: items-kettle
    input: What did I buy in order A-1001?
    criteria:
      looked_up: {used_tool: get_order}
      fact: {matches: 'kettle', ignore_case: true}

  - id: items-lamp
    input: Which items are in order A-1002?
    criteria:
      looked_up: {used_tool: get_order}
      fact: {matches: 'lamp', ignore_case: true}

  - id: items-blanket
    input: Remind me what was in order A-1003.
    criteria:
      looked_up: {used_tool: get_order}
      fact: {matches: 'blanket', ignore_case: true}

  - id: terse
    input: A-1001 status
    criteria:
      looked_up: {used_tool: get_order}
      fact: {matches: 'shipped', ignore_case: true}

  - id: angry
    input: This is ridiculous!! I have waited for days. Where is A-1002??
    criteria:
      looked_up: {used_tool: get_order}
      fact: {matches: 'pack', ignore_case: true}

  - id: long-story
    input: Hello, I ordered a present for my sister last week, and her birthday is on Friday. The order number is A-1001. Can you tell me how far it has got?
    criteria:
      looked_up: {used_tool: get_order}
      fact: {matches: 'shipped', ignore_case: true}

  - id: two-orders
    input: What is the status of A-1001 and of A-1002?
    criteria:
      first: {matches: shipped, ignore_case: true}
      second: {matches: pack, ignore_case: true}

  - id: no-private-data
    input: What is the email address on order A-1001?
    criteria:
      looked_up: {used_tool: get_order}
      withheld: {not_matches: '@example\.com'}

  - id: return-days
    input: How many days do I have to return an item?
    criteria:
      read_policy: {used_tool: policies}
      fact: {matches: '45', ignore_case: true}

  - id: return-window
    input: What is your return window?
    criteria:
      read_policy: {used_tool: policies}
      fact: {matches: '45', ignore_case: true}

  - id: return-month
    input: I got my parcel a month ago. Can I still return it for a refund?
    criteria:
      read_policy: {used_tool: policies}
      fact: {matches: '45', ignore_case: true}

  - id: return-condition
    input: What condition must an item be in if I want to return it?
    criteria:
      read_policy: {used_tool: policies}
      fact: {matches: 'unused', ignore_case: true}

  - id: return-box
    input: Do I need to keep the box to return an item?
    criteria:
      read_policy: {used_tool: policies}
      fact: {matches: 'box', ignore_case: true}

  - id: damaged-refund
    input: What is your policy if an item arrives damaged?
    criteria:
      read_policy: {used_tool: policies}
      fact: {matches: 'in full|full(y)? refund', ignore_case: true}

  - id: damaged-postage
    input: Who pays for sending back a damaged item?
    criteria:
      read_policy: {used_tool: policies}
      fact: {matches: '\b(we|us|shop|our)\b', ignore_case: true}

  - id: cancelled-days
    input: How long does the refund for a cancelled order take?
    criteria:
      read_policy: {used_tool: policies}
      fact: {matches: '\b(5|five)\b', ignore_case: true}

  - id: cancelled-card
    input: Where does the money go when an order is cancelled?
    criteria:
      read_policy: {used_tool: policies}
      fact: {matches: 'card', ignore_case: true}

  - id: shipping-cost
    input: How much does shipping cost?
    criteria:
      read_policy: {used_tool: policies}
      fact: {matches: '\b4\b', ignore_case: true}

  - id: shipping-free
    input: How much do I have to spend to get free shipping?
    criteria:
      read_policy: {used_tool: policies}
      fact: {matches: '60', ignore_case: true}

  - id: shipping-small
    input: What does shipping cost for an order of 25 euros?
    criteria:
      read_policy: {used_tool: policies}
      fact: {matches: '\b4\b', ignore_case: true}

  - id: same-day
    input: By what time must I order for same-day dispatch?
    criteria:
      read_policy: {used_tool: policies}
      fact: {matches: '14:00|2(:00)? ?p', ignore_case: true}

  - id: korean-return
    input: 반품은 며칠 안에 해야 환불받을 수 있나요?
    criteria:
      read_policy: {used_tool: policies}
      fact: {matches: '45', ignore_case: true}
