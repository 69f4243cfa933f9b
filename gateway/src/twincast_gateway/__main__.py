"""The `twincast-gateway` command. It is installed with or without the packages that it needs."""

import sys
from importlib.util import find_spec

_EXTRA = ("alembic", "prometheus_client", "psycopg", "sqlalchemy", "temporalio")


def main() -> None:
    if missing := [module for module in _EXTRA if find_spec(module) is None]:
        print(
            f"error: The gateway needs {', '.join(missing)}.\n"
            'Install its extra: pip install "twincast[gateway]"',
            file=sys.stderr,
        )
        sys.exit(2)
    from twincast_gateway import cli

    cli.main()


if __name__ == "__main__":
    main()
