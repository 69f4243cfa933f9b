# A cell that holds markup is data, and cannot leave the script. A long id keeps its digits.
input: Chart my carriers.
caller: E1001
rewrite: [{say: "Which carriers does E1001 have?"}]
model:
  - call: {query: {}}
  - say: Two carriers.
title: [{say: Carriers of E1001 | Carrier Scorecard}]
tools:
  query:
    json: {rows: [{id: 9007199254740993, note: "</script><!--<img onerror='x'>"}, {id: 2, note: "<tr> is a tag"}]}
expect:
  artifacts:
    - title: Carriers of E1001
      contains: ['"id":"9007199254740993"', '\u003c/script\u003e\u003c!--\u003cimg onerror=\u0027x\u0027\u003e']
      lacks: ["<!--", "<img"]
