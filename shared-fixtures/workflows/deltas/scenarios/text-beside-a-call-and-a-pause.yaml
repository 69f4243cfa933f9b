input: Order it.
model:
  - {say: I will order it., call: {order: {}}}
  - say: It is ordered.
judge: [{polite: 1}]
tools:
  order: {status: 201}
approve: true
expect: {final_output: It is ordered.}
