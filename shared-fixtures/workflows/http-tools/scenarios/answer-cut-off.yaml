input: Hello.
model:
  - {say: The order has, finish: length}
expect: {stop_reason: model_error, error: truncated_reply}
