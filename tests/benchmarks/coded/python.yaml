twincast: 1
name: coded
version: 1.0.0
description: Sums up the prices in a text, with 20 lines of code.
graph:
  nodes:
    summary:
      with: {text: "{{ input }}"}
      python: |
        import json
        import re
        from collections import Counter
        from datetime import date
        from decimal import Decimal

        def main(text):
            totals = Counter()
            days = []
            for line in text.split(";"):
                found = re.fullmatch(r"\s*(\d{4}-\d\d-\d\d) (\w+) (\d+\.\d\d)", line)
                if found is None:
                    continue
                day, name, price = found.groups()
                days.append(date.fromisoformat(day))
                totals[name.title()] += Decimal(price)
            name, total = totals.most_common(1)[0]
            span = (max(days) - min(days)).days
            summary = {"most": name, "total": str(total), "days": span}
            return json.dumps(summary, separators=(",", ":"))
  output: "{{ summary }}"
