twincast: 1
name: trimmed
version: 1.0.0
description: Drops.
model: {provider: anthropic, name: small, base_url: "${CLAUDE_URL}", max_tokens: 100}
prompt: Read.
history: {turns: 10}
context: {window: 400}
tools:
  read:
    description: Read a page.
    args: {page: integer}
    http: {method: GET, url: "${BOOK_URL}/{{ page }}"}
