"""The wire formats in which the stage plays a model, one module a provider."""

from . import openai_compatible
from .turn import WireFormat

WIRE_FORMATS: dict[str, WireFormat] = {"openai-compatible": openai_compatible}
