"""`twincast record`."""


def record() -> None:
    raise NotImplementedError
