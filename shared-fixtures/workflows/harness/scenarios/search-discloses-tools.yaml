input: Find.
model:
  - call: {catalogue: {input: Where is my parcel?}}
  - say: Found.
tools:
  catalogue:
    model:
      - call: [{search_tools: {query: zebra}}, {parcel: {}}]
      - call: {search_tools: {query: 배송 조회}}
      - call: [{track_parcel: {number: "1"}}, {search_tools: {query: invoices}}]
      - call: {get_weather: {}}
      - say: Found.
    tools:
      track_parcel: {text: On its way}
      get_weather: {text: Rain}
expect:
  tools_used:
    - catalogue
    - {name: catalogue/search_tools, status: ok}
    - {name: catalogue/parcel, status: invalid}
    - {name: catalogue/search_tools, status: ok}
    - {name: catalogue/track_parcel, status: ok}
    - {name: catalogue/search_tools, status: ok}
    - {name: catalogue/get_weather, status: ok}
  requests:
    2.tool.catalogue.1/3.model.2:
      contains: "The tools are: search_tools."
      lacks: [track_parcel, listInvoices, get_weather]
    2.tool.catalogue.1/5.model.3:
      contains: '{"name":"track_parcel","description"'
      lacks: [listInvoices, get_weather]
    2.tool.catalogue.1/8.model.4:
      contains: ['{"name":"track_parcel","description"', '{"name":"listInvoices","description"']
      lacks: get_weather
