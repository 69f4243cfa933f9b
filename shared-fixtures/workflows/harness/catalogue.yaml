twincast: 1
name: catalogue
version: 1.0.0
description: Searches for its tools.
model:
  provider: openai-compatible
  name: small
  base_url: ${LLM_URL}
  price: {input: 0, output: 0}
prompt: Find the tool.
disclosure: search
tools:
  listInvoices:
    description: Shows what was billed.
    http: {method: GET, url: "${SHOP_URL}/invoices"}
  track_parcel:
    description: 택배 배송을 조회합니다.
    args: {number: string}
    http: {method: GET, url: "${SHOP_URL}/parcels"}
  get_weather:
    description: Tells the forecast.
    http: {method: GET, url: "${SHOP_URL}/weather"}
