"""`twincast bundle`."""


def bundle() -> None:
    raise NotImplementedError
