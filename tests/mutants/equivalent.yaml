# Mutants that survived and change no behaviour, by file and id. The judgments are model-labelled.
# A mutant that only changes speed is listed too. One that changes any message is not.
intake.py:
  "e4ce558711":
    change: "«state = None → state = \"\"»"
    reason: "A text is no more an object than None is, so the same refusal follows."
