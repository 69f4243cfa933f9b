# The usual run: one look-up, one answer.
input: Where is my order A-1001?
model:
  - call: {get_order: {id: A-1001}}
  - say: Order A-1001 has shipped with Parcelway.
judge:
  - {polite: 0.9}
tools:
  get_order:
    json:
      id: A-1001
      status: shipped
      shipment: {carrier: Parcelway, tracking: PW-48151623}
      items: [{sku: KT-17, name: Kettle, quantity: 1}]
      warehouse_note: Outer box dented, repacked.
expect:
  stop_reason: completed
  final_output: Order A-1001 has shipped with Parcelway.
  tools_used: [get_order]
  criteria: {looked_up: true, polite: true}
