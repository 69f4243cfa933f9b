twincast: 1
name: explored-code
version: 1.0.0
description: Code that refuses most values, with routes and calls behind it.
model: {provider: openai-compatible, name: small, base_url: "${LLM_URL}"}
input_schema:
  type: object
  properties: {text: {type: string}, voucher: {type: string}}
  required: [text, voucher]
tools:
  get_basket:
    http: {url: "${SHOP_URL}/basket"}
  redeem:
    http: {method: POST, url: "${SHOP_URL}/vouchers"}
graph:
  nodes:
    answer: {prompt: Give the intent as JSON., input: "{{ input.text }}"}
    parsed:
      with: {raw: "{{ answer }}"}
      python: |
        import json

        def main(raw):
            return {"intent": json.loads(raw)["intent"].lower()}
    intent: {route: {buy: {at: parsed.intent, const: buy}}}
    basket: {after: intent.buy, tool: get_basket}
    total:
      with: {basket: "{{ basket }}"}
      javascript: |
        export const main = ({ basket }) =>
          basket.lines.reduce((sum, line) => sum + line.price * line.count, 0);
    size: {route: {large: {at: total, minimum: 500}}}
    checksum:
      with: {voucher: "{{ input.voucher }}"}
      python: |
        import hashlib

        def main(voucher):
            return hashlib.sha256(voucher.encode()).hexdigest()[:8]
    voucher: {route: {valid: {at: checksum, const: 2cf24dba}}}
    redeemed: {after: voucher.valid, tool: redeem}
  output: {size: "{{ size }}", redeemed: "{{ redeemed }}"}
