"""The engine's own settings in an `env` option. Each takes effect there, or is refused."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Collection, Mapping
from typing import cast

from ..errors import UsageError
from ..values.text import lower
from .clock import read_fixed_time
from .variables import read_variable

_OF_A_RUN = ("TWINCAST_DEBUG", "TWINCAST_NOW", "TWINCAST_SEED", "TWINCAST_STATE_DIR")
_OF_A_PIPELINE = ("TWINCAST_ALLOW_LOCAL", "TWINCAST_CACHE_DIR", "TWINCAST_REROUTE", "SSL_CERT_FILE")
_PROXIES = ("http_proxy", "https_proxy", "no_proxy")


def pipeline_settings(environ: Mapping[str, str], env: Mapping[str, str]) -> Mapping[str, str]:
    """The process's variables, with those that were given for one pipeline over them."""
    given = _differing(environ, env)
    for name in list(given):
        if name.startswith("TWINCAST_") and name not in (*_OF_A_RUN, *_OF_A_PIPELINE):
            raise _not_a_setting(name)
        if lower(name) in _PROXIES:
            # The lower-case spelling wins, even if it is the process's.
            given.setdefault(lower(name), given[name])
    return _over(given, environ)


def run_settings(
    environ: Mapping[str, str], env: Mapping[str, str], variables: Collection[str]
) -> Mapping[str, str]:
    """The pipeline's settings, with those of one run over them. `variables` are the workflow's."""
    given = _differing(environ, {name: env[name] for name in env if _is_setting(name)})
    for name in given:
        if name in _OF_A_RUN or name in variables:
            continue
        if name not in _OF_A_PIPELINE and lower(name) not in _PROXIES:
            raise _not_a_setting(name)
        raise UsageError(
            f"{name} concerns the connections that all runs share, so one run cannot change it. "
            "Pass it in the env of a pipeline that you build, or set it for the process."
        )
    read_fixed_time(given)
    return _over(given, environ)


def _is_setting(name: str) -> bool:
    return name.startswith("TWINCAST_") or name in _OF_A_PIPELINE or lower(name) in _PROXIES


def _differing(environ: Mapping[str, str], env: Mapping[str, str]) -> dict[str, str]:
    """An application may pass its whole environment, in which most changes nothing."""
    given = {}
    for name, value in env.items():
        if not isinstance(value, str | None):
            raise UsageError(f"{name} must be a string.")
        if value is not None and read_variable(env, name) != read_variable(environ, name):
            given[name] = value
    return given


def _over(given: dict[str, str], environ: Mapping[str, str]) -> Mapping[str, str]:
    return ChainMap(given, cast("dict[str, str]", environ)) if given else environ


def _not_a_setting(name: str) -> UsageError:
    names = ", ".join([*_OF_A_RUN, *_OF_A_PIPELINE])
    return UsageError(f"{name} has no effect in the option env. The settings there are: {names}.")
