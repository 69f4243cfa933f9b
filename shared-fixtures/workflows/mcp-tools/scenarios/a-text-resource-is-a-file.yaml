input: Which times are there?
model:
  - call: {clock_get_current_time: {timezone: UTC}}
  - say: Two.
tools:
  clock_get_current_time:
    events:
      - jsonrpc: "2.0"
        id: 1
        result:
          content:
            - {type: text, text: The table follows.}
            - type: resource
              resource: {uri: "https://a.example/All%20times.csv?key=a/b", mimeType: text/csv, text: "9,12"}
expect:
  requests:
    3.model.2:
      contains: ['"name":"All times.csv"', '"result":"The table follows."', "}\n9,12"]
