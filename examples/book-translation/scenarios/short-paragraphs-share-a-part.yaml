input: {language: Korean, text: "Good morning.\r\n\r\nThank you."}
tools:
  draft: {model: [{say: 좋은 아침. 고마워.}]}
  review: {model: [{say: It is too informal.}]}
  final: {model: [{say: 안녕하세요. 감사합니다.}]}
expect:
  final_output: 안녕하세요. 감사합니다.
  tools_used: [parts, draft, review, final]
  requests:
    3.node.translated.1/1.tool.draft.1/1.model.1:
      contains: "Good morning.\n\nThank you."
