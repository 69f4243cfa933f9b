"""The time zones of the package tzdata, kept in memory for `zoneinfo`."""

import io
import zoneinfo
from pathlib import Path

_FOLDER = Path(__file__).with_name("tzdata")


def install():
    names = (_FOLDER / "zones").read_text().split()
    zones = {name: (_FOLDER / "zoneinfo" / name).read_bytes() for name in names}

    def load_zone(key):
        if key not in zones:
            raise zoneinfo.ZoneInfoNotFoundError(f"No time zone found with key {key}")
        return io.BytesIO(zones[key])

    zoneinfo.reset_tzpath(())
    zoneinfo._common.load_tzdata = load_zone
    zoneinfo.available_timezones = lambda: set(zones)
