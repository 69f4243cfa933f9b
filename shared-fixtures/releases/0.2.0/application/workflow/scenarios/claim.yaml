history: [{role: user, content: Hello}, {role: assistant, content: What was damaged?}]
state: {claims: 2}
input: The lid is cracked.
files: [{name: note.txt, text: Dropped at the door.}]
approve: true
tools:
  weigh: {json: 20}
  file_claim: {file: {name: receipt.txt, text: Claim 3}}
  reply: {model: [{say: Claim 3 is filed.}]}
expect:
  stop_reason: completed
  final_output: Claim 3 is filed.
  state: {claims: 3}
