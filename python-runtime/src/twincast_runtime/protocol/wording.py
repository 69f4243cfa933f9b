"""Fills in the sentences that the snapshot holds."""

from __future__ import annotations

from ..spec import Spec
from ..values.json import Json
from ..values.schema import SchemaError
from ..values.template import render
from ..values.text import cut, length
from .effects import Fault


class Wording:
    """Words messages from the snapshot's sentences, so that both engines say the same."""

    def __init__(self, spec: Spec) -> None:
        self._sentences = spec["wording"]
        self._bounds = spec["bounds"]

    def say(self, key: str, /, **facts: Json) -> str:
        return render(self._sentences[key], facts)

    def fault(self, fault: Fault) -> str:
        limit = self._bounds["shown_error_characters"]
        facts = {
            name: self.shortened(fact, limit) if isinstance(fact, str) else fact
            for name, fact in fault["detail"].items()
        }
        general = f"fault.{fault['fault']}"
        # An older snapshot has no sentence for the cause, and an edited journal may hold any code.
        keys = (f"{general}.{fault['detail'].get('cause')}", general, "fault.internal")
        return self.say(next(key for key in keys if key in self._sentences), **facts)

    def schema_errors(self, errors: list[SchemaError]) -> str:
        limit = self._bounds["shown_schema_errors"]
        lines = [self._schema_error(error) for error in errors[:limit]]
        if len(errors) > limit:
            lines.append(self.say("schema.more", count=len(errors) - limit))
        return "\n".join(lines)

    def shortened(self, text: str, limit: int) -> str:
        if length(text) <= limit:
            return text
        return self.say("tool.cut", text=cut(text, limit), length=length(text))

    def _schema_error(self, error: SchemaError) -> str:
        key = f"schema.{error['keyword']}"
        problem = self.say(key, detail=error["detail"], expected=error["expected"])
        place = "schema.at_path" if error["path"] else "schema.at_root"
        return self.say(place, path=error["path"], problem=problem)
