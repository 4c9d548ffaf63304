"""The answer formats of served models, one module for each family."""

from dataclasses import replace

from grounding.served.dialects.dialect import Dialect
from grounding.served.dialects.mobimind import MOBIMIND
from grounding.served.dialects.own import OWN
from grounding.served.dialects.qwen import QWEN
from grounding.served.dialects.ui_tars import UI_TARS, UI_TARS_1_5
from grounding.served.endpoint import DialectName

__all__ = ["DIALECTS", "Dialect"]

DIALECTS: dict[DialectName, Dialect] = {
    "agent": OWN,
    "mobimind": MOBIMIND,
    "qwen2.5-vl": replace(QWEN, coordinates="pixels"),
    "qwen3-vl": replace(QWEN, patch=32),
    "ui-tars": UI_TARS,
    "ui-tars-1.5": UI_TARS_1_5,
}
