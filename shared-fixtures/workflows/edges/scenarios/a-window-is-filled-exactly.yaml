input:
  case: narrow
  items:
    - xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
    - xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
tools:
  narrow: [{model: [{say: fits}]}, {}]
expect: {final_output: '["fits","too long"]'}
