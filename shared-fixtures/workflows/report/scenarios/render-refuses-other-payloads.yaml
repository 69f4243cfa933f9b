input: Draw these.
model:
  - call:
      - draw: {input: '{"report": {}, "rows": [], "userId": "E1001"}'}
      - draw: {input: '{"report": {}, "rows": [{"id": 9007199254740992}]}'}
      - draw: {input: '{"report": {}, "rows": [{"id": NaN}]}'}
      - draw: {input: '{"report": {}, "rows": [{"id": 9007199254740991}]}'}
  - say: One of four.
expect:
  artifacts: []
  requests:
    7.model.2:
      contains:
        - must not have the property "userId"
        - must be at most 9007199254740991
        - A value that had to be JSON is not.
        - '{"rendered":true}'
