"""The shape of a snapshot (`spec.json`): all that the compiler tells an engine.

Only types belong here, and the tables that say what each kind does. The compiler writes every
key, so an engine supplies no default: an optional key is one that earlier snapshots lack. Wherever
order matters it is held by a list, because JavaScript reorders an object's keys.
"""

# ruff: noqa: F403

from .code import *
from .graph import *
from .guards import *
from .judge import *
from .mcp import *
from .rag import *
from .report import *
from .requests import *
from .snapshot import *
from .templates import *
from .tools import *
from .workflow import *
