input: {tags: []}
tools:
  search: {json: {note: null}}
expect:
  final_output: {marks: "", summary: "no found, no note", sizes: []}
  requests:
    1.tool.search.1: {headers: {x-region: eu}}
