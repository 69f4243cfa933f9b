"""`twincast publish`."""


def publish() -> None:
    raise NotImplementedError
