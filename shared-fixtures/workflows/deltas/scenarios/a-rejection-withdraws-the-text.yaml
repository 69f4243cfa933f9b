input: Hello
model: [{say: Go away now.}, {say: Good morning.}]
judge: [{polite: 0}, {polite: 1}]
expect: {final_output: Good morning.}
