input: {tags: [a]}
tools:
  search: {json: {code: "[1]", count: 0.3, pack: 0.2}}
expect:
  final_output: {port: short, marks: a, summary: "no found, no note", sizes: []}
