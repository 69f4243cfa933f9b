"""Reads the step of a request or of a journal's record, in which names are percent-encoded."""

from urllib.parse import unquote

from twincast.verify.scenario.steps import parse_step


def positions_of(step):
    return parse_step(unquote(step))
