# `twincast eval . cases.yaml` gives each ticket to the real model, and grades the answer.
# Add `--against OLD` to learn whether a change made the workflow worse. With this few cases only a
# collapse can be told from chance, so add tickets of your own.

# Every answer must meet these. They are written as in the workflow's `judge`, so a `rubric` works too.
criteria:
  one_short_line: {matches: '^Summary: [^\n]{1,200}$'}
  polite: {not_matches: '\b(ugh|duh|lol|whatever|stupid|dumb|idiot|whin(e|es|ing))\b', ignore_case: true}

# Each case adds the facts that its summary must keep.
cases:
  - id: late-parcel
    input: My parcel was due on Monday and it still has not come. Can you find out where it is?
    criteria:
      subject: {matches: 'parcel|package|deliver', ignore_case: true}
      day: {matches: Monday}

  - id: double-charge
    input: I just saw that my card was charged $49 twice for the same order. Please refund one of them.
    criteria:
      problem: {matches: 'twice|double|duplicate', ignore_case: true}
      amount: {matches: '49'}

  - id: broken-kettle
    input: The kettle arrived with a cracked lid. I don't want my money back, just send me a new one.
    criteria:
      product: {matches: kettle, ignore_case: true}
      wish: {matches: 'replace|new', ignore_case: true}

  - id: locked-out
    input: I can't log in. I asked for a password reset three times, but the email never arrives.
    criteria:
      subject: {matches: password, ignore_case: true}
      problem: {matches: 'e-?mail', ignore_case: true}

  - id: wrong-size
    input: I ordered the hiking boots in size 42 and you sent size 39. How do I exchange them?
    criteria:
      ordered: {matches: '42'}
      received: {matches: '39'}

  - id: new-address
    input: We moved last week! Could you send order A-1001 to 12 Harbour Road instead?
    criteria:
      order: {matches: A-1001}
      address: {matches: 12 Harbour Road}

  - id: cancellation
    input: Please cancel my subscription before it renews in March. I hardly use it any more.
    criteria:
      wish: {matches: cancel, ignore_case: true}
      deadline: {matches: March}

  - id: missing-invoice
    input: Our accountant needs the VAT invoice for order B-2040 by Friday, and I can't find it.
    criteria:
      subject: {matches: invoice, ignore_case: true}
      order: {matches: B-2040}

  - id: app-crash
    input: Since yesterday's update your Android app crashes whenever I tap Checkout. This is useless!!
    criteria:
      problem: {matches: crash, ignore_case: true}
      place: {matches: checkout, ignore_case: true}

  - id: rejected-code
    input: Your newsletter promised 10% off with SPRING10, but the shop says that the code has expired.
    criteria:
      code: {matches: SPRING10}
      problem: {matches: expire, ignore_case: true}
