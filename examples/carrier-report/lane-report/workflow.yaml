twincast: 1
name: lane-report
version: 1.0.0
description: Makes the report of one trade lane, once you have approved the request.

input_schema:
  type: object
  properties:
    lane:
      description: The trade lane to report on
      enum: [Transpacific, Europe, Intra-Asia, Middle East, Oceania]
  required: [lane]

tools:
  carrier_report:
    workflow: ../workflow.yaml

guards:
  - {tool: carrier_report, approve: true}

graph:
  nodes:
    report:
      tool: carrier_report
      with: {input: "Show my {{ input.lane }} carriers as a dashboard"}
  output: "{{ report }}"
