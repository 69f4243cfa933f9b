input: Where is P-1?
model:
  - call:
      - {get_parcel: {id: P-1}}
      - {rules: {query: parcel kept}}
      - {convert_time: {source_timezone: UTC, time: "01:00", target_timezone: Asia/Seoul}}
      - {get-sum: {a: 1200, b: 34}}
  - say: On shelf 7.
tools:
  get_parcel: {json: {shelf: shelf-7}}
  convert_time: {text: scripted}
  get-sum: {text: scripted}
expect: {stop_reason: completed}
