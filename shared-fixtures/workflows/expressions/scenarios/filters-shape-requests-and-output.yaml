input: {tags: [a, 한], region: us}
tools:
  search: {json: {items: [{name: 😀 mug}, {name: 7}, {}], note: ""}}
expect:
  final_output:
    port: otherwise
    lines: "😀 mug\n7"
    marks: "a |)}}\t한"
    summary: "3 found, "
    sizes: [5, -1, -1]
  requests:
    1.tool.search.1: {target: "/us/search?tags=a%26%ED%95%9C", headers: {x-region: us}}
