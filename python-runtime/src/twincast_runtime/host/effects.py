"""For a host that answers the effects of a run in another process."""

from ..protocol.effects import HostEffect, HttpEffect, McpEffect, ModelEffect, Reply, fault
from ..protocol.wording import Wording
from ..serve.base.caller import process_caller
from ..serve.base.functions import load_functions
from ..world.files import Files
from ..world.functions import call_function
from ..world.http.message import Write
from ..world.variables import fill

__all__ = [
    "Files",
    "HostEffect",
    "HttpEffect",
    "McpEffect",
    "ModelEffect",
    "Reply",
    "Wording",
    "Write",
    "call_function",
    "fault",
    "fill",
    "load_functions",
    "process_caller",
]
