"""The one version of twincast and its engines."""

VERSION = "0.2.0"
