"""A sample of the generated programs. `./noxw -s programs` runs many, in installed packages."""

from support.code_calls import effect
from support.generated_programs import generate


def test_generated_programs_give_the_same_in_both_engines(drivers):
    effects = [effect(*generate(seed)) for seed in range(80)]
    python, node = ([reply for reply, _ in each.timed(*effects)] for each in drivers.values())
    assert python == node
    assert 50 < sum("value" in reply for reply in python) < 80
