"""What is said of the files, functions and messages that an application gives a run."""

_RESULT = "The function's result "

FAULTS = {
    "host_raised": "The function failed: {{ message }}",
    "host_timeout": "The function did not end within its `timeout` of {{ seconds }} seconds.",
    "host_result": (
        _RESULT + "is not JSON. Return only objects, lists, texts, numbers, booleans and null."
    ),
    "host_result.bytes": _RESULT + "is larger than {{ most }} bytes.",
    "client_failed": (
        "The application's HTTP client failed for a reason of its own. TWINCAST_DEBUG=1 shows it."
    ),
    "not_a_file": "A value that had to be one of the run's files is not. A file lasts for one run.",
    "file_secret": "The file in the reply holds a secret, which cannot be removed from it.",
    "behind_proxy.client": (
        "A tool with `hosts` cannot use the application's HTTP client, which would connect to "
        "addresses that nobody has checked. Use a pipeline without that client."
    ),
}

STOPS = {
    "too_many_files": "There are {{ count }} files, and at most {{ limit }} are taken.",
    "file_type": (
        "The file {{ name }} is of type {{ media_type }}, and only these are taken: {{ accept }}."
    ),
    "file_too_large": "The file {{ name }} is larger than {{ bytes }} bytes.",
    "files_too_large": "The files together are larger than {{ bytes }} bytes.",
    "file_empty": "The file {{ name }} is empty.",
    "file_not_utf8": "The text of the file {{ name }} is not UTF-8. Save it as UTF-8.",
}

TO_THE_MODEL = {
    "file.shown": "Attached file: {{ file | json }}",
    "file.unshown": "Attached file, of a type that cannot be shown to you: {{ file | json }}",
    "history.opening": "(The conversation begins.)",
    "history.unanswered": "(No answer was given.)",
}
