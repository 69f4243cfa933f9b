twincast: 1
name: coded
version: 1.0.0
description: Python and JavaScript, as tools and as criteria.
model: {provider: openai-compatible, name: scripted, base_url: "${LLM_URL}"}
prompt: Answer about the invoice.
tools:
  total:
    description: Add up the prices in a text.
    args:
      text: string
      currency: {type: string, optional: true}
    code:
      python: |
        import re
        from decimal import Decimal

        def main(text: str, currency: str = "EUR") -> dict:
            prices = [Decimal(price) for price in re.findall(r"\d+\.\d\d", text)]
            print("found", len(prices))
            return {"total": f"{sum(prices)} {currency}", "mean": float(sum(prices) / len(prices))}
  greet:
    description: Write the first line of a letter.
    args: {name: string}
    code:
      javascript: |
        export function main({ name }) {
          if (!name) throw new RangeError("No name");
          return `Dear ${name.trim()}, {{ this }} is no template.`;
        }
  new_ticket:
    description: Make up a ticket's id and due date.
    args: {days: integer}
    code:
      python: {file: ticket.py}
  spin:
    description: Never end.
    code:
      javascript: "export function main() { for (;;); }"
      timeout: 0.1
guards:
  - {redact: email, tool: greet, check: tool_result}
judge:
  retries: 1
  criteria:
    ends_well: {matches: '[.}]$'}
    shorter_than_a_page:
      javascript: "export const main = (output) => output.length < 80"
      reason: Keep to one line.
    repeats_the_numbers:
      python: |
        import json
        import re

        def main(output, input):
            if output.startswith("{"):
                return json.loads(output)["score"]
            numbers = re.findall(r"\d+\.\d\d", input)
            return sum(number in output for number in numbers) / len(numbers) if numbers else True
    polite: {rubric: The answer is polite.}
