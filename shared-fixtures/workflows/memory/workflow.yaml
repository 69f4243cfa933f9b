twincast: 1
name: memory
version: 1.0.0
description: A small window that is summarised, one that is trimmed, and tools that are searched.
model:
  provider: openai-compatible
  name: small
  base_url: ${LLM_URL}
  max_tokens: 100
  extra: {tool_choice: auto}
prompt: Remember.
history: {turns: 10}
context: {window: 700, strategy: summarize}
tools:
  read:
    description: Read a page.
    args: {page: integer}
    http: {method: GET, url: "${BOOK_URL}/{{ page }}"}
  trimmed: {workflow: trimmed.yaml}
  catalogue: {workflow: catalogue.yaml}
