"""`twincast diff`."""


def diff() -> None:
    raise NotImplementedError
