input: Hello.
env: {CLAUDE_URL: null}
expect: {stop_reason: model_error, error: variable_unset}
