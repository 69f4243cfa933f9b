# `twincast verify` plays the model from this script, and runs both packages against it.
input: My parcel was due on Monday and it still has not come.
model:
  - say: The parcel is late.
  - say: "Summary: a parcel due on Monday has not arrived."
expect:
  stop_reason: completed
  final_output: "Summary: a parcel due on Monday has not arrived."
  criteria: {labelled: true}
