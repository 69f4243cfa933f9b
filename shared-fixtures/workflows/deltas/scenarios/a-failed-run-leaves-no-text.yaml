input: Hello
model: [{say: Go away now.}, {say: Leave me be.}]
judge: [{polite: 0}, {polite: 0}]
expect: {stop_reason: criteria_unmet}
