"""Writes a cell of a workbook as Excel shows it."""

from __future__ import annotations

import datetime
from typing import Any

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils.datetime import to_excel
from openpyxl.utils.escape import unescape

from .number_formats import ISO_DATE, shown

# These built-in formats follow the reader's region, so the file does not say how they look.
_REGIONAL = {
    **dict.fromkeys((14, *range(27, 32), 36, *range(50, 55), 57, 58), ISO_DATE),
    **dict.fromkeys((32, 33, 34, 35, 55, 56), "hh:mm:ss"),
    22: f"{ISO_DATE} hh:mm",
}
_DAYS_BEFORE_1904 = 1462


def shown_cell(cell: Any, epoch: datetime.datetime) -> str:
    value = cell.value
    if isinstance(value, str):
        return str(unescape(value))
    if isinstance(value, bool):
        return str(value).upper()
    style = cell.style_array if isinstance(cell, ReadOnlyCell) else cell._style
    code = _REGIONAL.get(style.numFmtId) or cell.number_format
    if isinstance(value, datetime.date):
        return shown(to_excel(value), ISO_DATE if code == "General" else code)
    if isinstance(value, datetime.time | datetime.timedelta):
        return shown(to_excel(value), code)
    is_day = code.startswith(ISO_DATE) and epoch.year == 1904
    return shown(value + _DAYS_BEFORE_1904 if is_day else value, code)
