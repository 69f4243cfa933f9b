input: {case: export}
tools:
  export: {file: {name: EMP-1234.txt, text: by EMP-5678}}
expect:
  artifacts: [{title: "[redacted].txt", contains: "by [redacted]"}]
