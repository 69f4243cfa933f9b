input: {tags: []}
tools:
  search: {json: {note: null}}
expect:
  final_output: {port: otherwise, marks: "", summary: "no found, no note", sizes: []}
  requests:
    1.tool.search.1: {target: "/all/search?tags=", headers: {x-region: eu}}
