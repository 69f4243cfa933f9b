twincast: 1
name: routed
version: 1.0.0
description: A graph in which only the model that gives the output is shown.
model: {provider: anthropic, name: claude, base_url: "${CLAUDE_URL}", stream: true}
graph:
  concurrency: 2
  nodes:
    topic: {prompt: Name the topic., input: "{{ input }}"}
    mood: {prompt: Name the mood., input: "{{ input }}"}
    desk:
      route:
        billing: {at: topic, pattern: billing}
    billed: {prompt: "Answer in a {{ mood }} mood.", input: "{{ input }}", after: desk.billing}
    other:
      prompt: Answer.
      input: "{{ input }}"
      model: {provider: openai, name: gpt, base_url: "${GPT_URL}", stream: true}
      after: desk.otherwise
    answer: {first: [billed, other]}
  output: "{{ answer }}"
