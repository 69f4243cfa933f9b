"""The matcher behind `values/regex`.

`syntax` reads a pattern, and `program` turns it into instructions. `automaton` runs those in time
linear in the text. Only a pattern with a back reference goes to `backtracking`, which has a bound.

The languages' own matchers cannot be paused or bounded, and RE2 has no lookarounds and reads `\\s`,
`.` and `$` differently. The own matcher is asked only whether one character is in a set.
"""
