def lock() -> None:
    raise NotImplementedError
