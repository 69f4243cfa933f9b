input: {tags: [], least: 1}
tools:
  search: {json: {items: []}}
  next_page: [{json: {page: 1, pages: "1"}}, {json: {page: 2, pages: 2}}]
expect:
  final_output: {port: few, lines: "", marks: "", summary: "0 found, no note", sizes: []}
  tools_used: [search, next_page, next_page]
