twincast: 1
name: coded
version: 1.0.0
description: Sums up the prices in a text, with 20 lines of code.
graph:
  nodes:
    summary:
      with: {text: "{{ input }}"}
      javascript: |
        const LINE = /^\s*(\d{4}-\d\d-\d\d) (\w+) (\d+\.\d\d)$/;

        export function main({ text }) {
          const totals = new Map();
          const days = [];
          for (const line of text.split(";")) {
            const found = LINE.exec(line);
            if (found === null) {
              continue;
            }
            const [, day, word, price] = found;
            const name = word[0].toUpperCase() + word.slice(1);
            days.push(Date.parse(day) / 86_400_000);
            totals.set(name, (totals.get(name) ?? 0) + Number(price));
          }
          const [[name, total]] = [...totals].sort((one, other) => other[1] - one[1]);
          const span = Math.max(...days) - Math.min(...days);
          const summary = { most: name, total: total.toFixed(2), days: span };
          return JSON.stringify(summary);
        }
  output: "{{ summary }}"
