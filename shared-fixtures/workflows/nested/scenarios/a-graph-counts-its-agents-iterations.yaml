input: May I return it?
model:
  - call: {review: {input: A return}}
  - say: I cannot tell.
tools:
  review:
    model:
      - call: {panel: {input: [In time?]}}
      - say: "no"
    tools:
      panel:
        tools:
          specialist:
            model:
              - call: {rules: {}}
              - call: {rules: {}}
              - call: {rules: {}}
            tools:
              rules: {text: 30 days}
expect:
  stop_reason: completed
  requests:
    2.tool.review.1/3.model.2: {contains: stopped with max_iterations}
