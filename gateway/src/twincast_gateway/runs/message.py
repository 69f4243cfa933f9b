"""What the console sends to start a run."""

from secrets import token_hex
from typing import Annotated, TypeAlias

from pydantic import BaseModel, Field

from twincast_runtime.host import UsageError
from twincast_runtime.spec import Spec
from twincast_runtime.values.json import Json, JsonError, parse

from ..runners.engine import InputText

Session: TypeAlias = Annotated[str, Field(pattern=r"^[^\x00-\x1f]{1,200}$")]


class Message(BaseModel):
    """An input for a conversation. The same `key` names the same message.

    `input` is as it was typed, since a browser would round the long integers of JSON. `version` is
    the one whose form was filled in.
    """

    workflow: str
    version: str | None = None
    session: Session = Field(default_factory=lambda: token_hex(16))
    key: str = Field(pattern="^[0-9a-f]{32}$", default_factory=lambda: token_hex(16))
    input: str
    files: str | None = None

    def input_for(self, spec: Spec) -> InputText:
        return InputText(self.input, str if spec["input_kind"] == "text" else _read_json)


def _read_json(text: str) -> Json:
    try:
        return parse(text)
    except JsonError as error:
        raise UsageError(f"This workflow takes JSON, and the input is not: {error}.") from None
