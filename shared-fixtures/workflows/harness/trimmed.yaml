twincast: 1
name: trimmed
version: 1.0.0
description: Reads a book through a small window.
model:
  provider: anthropic
  name: small
  base_url: ${CLAUDE_URL}
  max_tokens: 100
  price: {input: 0, output: 0}
prompt: Read.
history: {turns: 10}
context: {window: 400}
tools:
  read:
    description: Read a page.
    args: {page: integer}
    http: {method: GET, url: "${BOOK_URL}/{{ page }}"}
