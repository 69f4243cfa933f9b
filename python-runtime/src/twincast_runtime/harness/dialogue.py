"""What an agent has said and heard so far, and how often its answer was sent back."""

from __future__ import annotations

from ..providers.messages import Message, from_user
from ..spec import Agent


class Dialogue:
    def __init__(self, agent: Agent, system: str, question: str) -> None:
        self.agent = agent
        self.system = system
        self.question = question
        self.messages: list[Message] = [from_user(question)]
        self.repairs = 0
        self.attempts = 0
