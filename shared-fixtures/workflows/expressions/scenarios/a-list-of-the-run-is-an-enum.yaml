input: {tags: [a]}
tools:
  search: {json: {tag: a}}
expect:
  final_output: {port: tagged, marks: a, summary: "no found, no note", sizes: []}
