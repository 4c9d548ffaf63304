"""What a flow has typed, chosen or set so far, in the recording and live."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from math import prod

from devices.caching import cached_property
from devices.normalise import normalise
from grounding.healing.values import Values
from grounding.outcomes.texts import MASKED
from grounding.text.values import Value, values, without_values
from grounding.text.words import has_letters

AMOUNTS = ("money", "percent", "quantity", "number")
_ROUNDING = Decimal("0.02")
_SHORTEST_PART = 4  # of a date, a time or an id


class Entries:
    def __init__(self, entered: Mapping[str, str]) -> None:
        """`entered` maps each recorded text to the live one, which is often the same."""
        self._entered = {was: now for was, now in entered.items() if was.strip() and not MASKED.search(was + now)}
        self.differ = any(was != now for was, now in self._entered.items())

    @cached_property
    def phrases(self) -> dict[str, str]:
        """The entries that have words."""
        return {was: now for was, now in self._entered.items() if has_letters(without_values(was))}

    @cached_property
    def amounts(self) -> list[tuple[Value, Value]]:
        """The entries that are one number."""
        pairs = ((values(was), values(now)) for was, now in self._entered.items() if was not in self.phrases)
        return [(was[0], now[0]) for was, now in pairs if len(was) == len(now) == 1 and was[0].kind in AMOUNTS]

    @cached_property
    def _swaps(self) -> Values:
        return Values(self.phrases)

    def with_live_phrases(self, recorded: str) -> str:
        """A recorded text as it would read with the live entries."""
        return self._swaps.text(recorded) if self.differ and self._swaps.differ else recorded

    def expected_amounts(self, recorded: Value) -> list[Decimal]:
        """What a recorded amount should be now, if it repeats an entry. It may have gained a sign or a currency."""
        amount = amount_of(recorded)
        return [
            amount_of(now) if amount_of(was) == amount else -amount_of(now)
            for was, now in self.amounts
            if abs(amount_of(was)) == abs(amount) != 0 and was.unit in ("", recorded.unit)
        ]

    def expected_part(self, recorded: Value) -> str | None:
        """What a date, a time or an id should hold now, if it repeats an entry."""
        for was, now in self._entered.items():
            is_part = len(was) >= _SHORTEST_PART and not was.isdigit() and normalise(was) in normalise(recorded.text)
            if is_part or values(was) == (recorded,):
                return now
        return None

    def may_lead_to(self, was: Decimal, now: Decimal) -> bool:
        """Whether a total can follow from the numbers that were entered otherwise.

        A total is a fixed part and a part that grows with them. So it changes their way, and at most in proportion.
        """
        changed = {(amount_of(a), amount_of(b)) for a, b in self.amounts if a.amount != b.amount}
        ratios = [live / recorded for recorded, live in changed if recorded]
        if not ratios:
            return False
        low, high = sorted(was * prod(r for r in ratios if (r > 1) is grows) for grows in (False, True))
        return low - _ROUNDING <= now <= high + _ROUNDING


def amount_of(value: Value) -> Decimal:
    return value.amount or Decimal(0)


def is_money(value: Value) -> bool:
    """Whether a value is money. A number with two decimals counts: its currency may be an icon or another view."""
    return value.kind == "money" or (value.kind == "number" and amount_of(value).as_tuple().exponent == -2)
