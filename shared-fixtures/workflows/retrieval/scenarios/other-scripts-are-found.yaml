input: Try each script.
model:
  - call:
      - policies: {query: 返品について}
      - policies: {query: ДОСТАВКА}
      - policies: {query: ΚΩΔΙΚΌΣ}
      - policies: {query: الضمان}
      - policies: {query: वारंटी}
      - policies: {query: ประกัน}
  - say: See faq/ja.
expect:
  stop_reason: completed
  requests:
    8.model.2: {contains: [faq/ja, faq/ru, faq/el, faq/ar, faq/hi, faq/th]}
