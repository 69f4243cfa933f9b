# The results are long, so that the last request needs a summary.
input: {question: "Why does my kettle switch off?"}
caller: kim
model:
  - call: {research: {input: The kettle switches off.}}
  - say: It needs descaling.
judge: [{polite: 1}]
tools:
  research:
    model:
      - call: {search_tools: {query: manuals tickets}}
      - call: [{manuals: {query: kettle}}, {tickets: {query: kettle}}]
      - call:
          - get_current_time: {timezone: UTC}
          - expert_run_workflow: {input: kettle}
          - read_page: {url: "https://help.example.com/kettle"}
      - say: '{"cause": "limescale"}'
    summary: [{say: The manual and a ticket name limescale.}]
    tools:
      manuals:
        embed: [0.5, -0.25]
        json:
          result:
            points:
              - score: 0.9
                payload:
                  source: kettle.pdf
                  text: &advice >-
                    Limescale builds up on the element, which then grows too hot and trips the
                    cut-out before the water boils. Fill the kettle with equal parts of water and
                    white vinegar, bring that to the boil, and leave it to stand for an hour. Pour
                    it away, rinse the kettle three times, and boil fresh water once before you
                    drink from it. Where the water is hard, do this every month. If the kettle
                    still switches off early, its thermostat is worn and must be replaced.
      tickets: {json: {hits: [{id: 41, body: *advice}]}}
      get_current_time: {json: {datetime: "2026-01-01T00:00:00Z"}}
      expert_run_workflow: {text: *advice}
      read_page: {text: *advice}
expect:
  stop_reason: completed
  criteria: {research/has_cause: true}
