input: {tags: [], region: eu}
tools:
  search: {json: {regions: [us, eu]}}
expect:
  final_output: {port: local, marks: "", summary: "no found, no note", sizes: []}
