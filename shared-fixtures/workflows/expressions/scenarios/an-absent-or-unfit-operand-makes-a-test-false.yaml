input: {tags: []}
tools:
  search: {json: {price: 5, count: 0, pack: 0, regions: [world], code: "[", tag: "{{ input.region }}"}}
expect:
  final_output: {port: braces, marks: "", summary: "no found, no note", sizes: []}
