"""The disclose stage: which tools the model is shown."""

from __future__ import annotations

from .frame import Frame


def disclose(frame: Frame) -> list[str]:
    frame.enter("disclose")
    return [tool["declaration"] for tool in frame.workflow["tools"]]
