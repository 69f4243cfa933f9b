input: {tags: [], budget: 9007199254740992}
tools:
  search: {json: {price: 9007199254740993, from: a, to: b}}
  transfer: {status: 204}
approve: [true]
expect:
  final_output: {port: dear, marks: "", summary: "no found, no note", sizes: []}
  approvals: [{transfer: {from: a, to: b}}]
