input: May I return it?
caller: E1001
model:
  - call: {review: {input: A return}}
  - say: You may.
tools:
  review:
    model:
      - call: {panel: {input: [In time?, Unused?]}}
      - say: "yes"
    tools:
      panel:
        tools:
          specialist:
            - model:
                - {call: {rules: {}}, delay: 0.05}
                - say: In time.
              tools:
                rules: {text: 30 days}
            - model:
                - say: Unused.
expect:
  stop_reason: completed
  tools_used: [review, review/panel, review/panel/specialist, review/panel/specialist/rules, review/panel/specialist]
  criteria: {review/decided: true}
  requests:
    2.tool.review.1/2.tool.panel.1/1.tool.specialist.1/1.model.1: {contains: E1001, lacks: May I return}
    2.tool.review.1/2.tool.panel.1/1.tool.specialist.1/2.tool.rules.1: {target: /rules/2026}
    2.tool.review.1/3.model.2: {contains: '[\"In time.\",\"Unused.\"]'}
