# No model is asked.
input: What is this?
files: [{name: notes.txt, text: Water on Mondays.}]
expect:
  stop_reason: invalid_input
  error: file_type
