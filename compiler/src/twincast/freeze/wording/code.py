"""The ways in which a call of code can fail, by fault code."""

_RESULT = "The code's result "

FAULTS = {
    "code_raised": "The code raised {{ error }}",
    "code_raised.at_line": "Line {{ line }} of the code raised {{ error }}",
    "code_no_main": "The code has no function `main`.",
    "code_timeout": "The code did not end within its `timeout` of {{ seconds }} seconds.",
    "code_memory": "The code needs more than its `memory` of {{ mebibytes }} MiB.",
    "code_recursion": "The code's calls or values are nested too deeply.",
    "code_stalled": "The code waits for something that will never happen.",
    "code_crashed": "The code brought its interpreter down.",
    "code_result": _RESULT + "is not JSON, because it holds {{ found }}.",
    "code_result.type": _RESULT + "is not JSON, because it holds a value of type {{ found }}. "
    "Turn that into a text, a number or a list.",
    "code_result.key": _RESULT + "is not JSON, because it holds a key of type {{ found }}.",
    "code_result.range": _RESULT + "holds a number beyond the range of a double.",
    "code_result.nesting": _RESULT + "contains itself, or nests deeper than {{ most }} levels.",
    "code_result.bytes": _RESULT + "is larger than {{ most }} bytes.",
    "code_result.values": _RESULT + "has more than {{ most }} values.",
    "code_score": (
        "The code returned {{ value }}, which is not true, false or a number from 0 to 1."
    ),
    "code_unavailable": (
        "The interpreter for {{ language }} cannot be loaded. Install the package again. "
        "TWINCAST_DEBUG=1 shows the reason."
    ),
}

STOPS = {"criterion_failed": "The criterion {{ name }} gave no score. {{ cause }}"}
