"""The workflow as xgen-harness compiled it for build_with_xgen.py."""

import asyncio
import sys

from two_lookups_xgen import run as answer

if __name__ == "__main__":
    print(asyncio.run(answer(sys.argv[1])))
