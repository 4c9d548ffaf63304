"""What a run saw of an app's translation: untranslated and cut-off texts, and whether it was translated at all."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

from devices.screen import Screen
from grounding.outcomes.differences import Difference
from grounding.perception.screen_model import ScreenModel
from grounding.text.words import compact, has_han
from grounding.translation.amounts import wording
from grounding.translation.glossary import ELLIPSIS, Glossary
from grounding.translation.pairing import Pair
from grounding.translation.phrases import Phrase
from grounding.translation.repainting import background_of, differs_from

_SHORTEST = 3  # letters; "OK" is the same in most languages
_LONGEST_LABEL = 4  # words; a longer line that stops short may still be being typed out
_LEAST_TRANSLATED = 0.25  # Android translates its own buttons, even for an app that has no translation
_SURE_READING = 0.9


class Findings:
    def __init__(self, glossary: Glossary, model_of: Callable[[Screen], ScreenModel]) -> None:
        self._glossary, self._model_of = glossary, model_of
        self.translated: set[str] = set()  # wordings
        self.untranslated: dict[str, str] = {}  # texts, by their wordings
        self.by_place: set[str] = set()  # those of `translated` whose meaning nothing confirmed
        self._content: set[str] = set()  # those of `untranslated` that a list holds, which may come from a server
        self._first_seen: dict[tuple[str, str], tuple[object, list[Difference]]] = {}

    @property
    def stayed_untranslated(self) -> bool:
        own = len(self.untranslated.keys() - self._content) or (0 if self.translated else len(self.untranslated))
        return len(self.translated) < _LEAST_TRANSLATED * (len(self.translated) + own)

    @property
    def reported(self) -> set[str]:
        """The texts that were reported as differences of a step."""
        return {each.now for _, differences in self._first_seen.values() for each in differences}

    def note(self, recorded: str, live: str) -> bool:
        """Count a text as translated or not. Returns True if it should have been, and is not."""
        key, glossary = wording(recorded), self._glossary
        if key != wording(live):
            self.translated.add(key)
            return False
        is_meant = key in map(wording, glossary.table.translations(recorded))
        if is_meant or len(key) < _SHORTEST or key in map(wording, glossary.entered.values()):
            return False
        self.untranslated[key] = live
        return True

    def differences(self, pairs: Mapping[Phrase, Pair], now: Screen, step: object) -> Iterator[Difference]:
        """Yield the faults of a screen's texts, each only for the `step` that first showed it."""
        for was, pair in pairs.items():
            key = (was.wording, pair.live.wording)
            if was.wording and key not in self._first_seen:
                self._first_seen[key] = step, list(self._faults(was, pair, now))
        yield from (each for first, faults in self._first_seen.values() if first is step for each in faults)

    def _faults(self, was: Phrase, pair: Pair, now: Screen) -> Iterator[Difference]:
        live = pair.live
        if self.note(was.text, was.text if pair.relation == "untranslated" else live.text):
            self._content |= {was.wording} if was.in_list else set()
            yield Difference(False, "untranslated", f'"{live.text}" is not translated.', "", live.text, was.text)
        elif pair.relation != "untranslated":
            self.by_place |= set() if pair.is_vouched_for else {was.wording}
            if shown := self._cut_off(was, pair, now):
                message = f'The translation of "{was.text}" is cut off: "{shown}".'
                yield Difference(False, "cut off", message, "", live.text, was.text)

    def _cut_off(self, was: Phrase, pair: Pair, now: Screen) -> str | None:
        """Return what shows of a text that does not show whole."""
        live = pair.live
        if ELLIPSIS.search(live.text):
            return None if ELLIPSIS.search(was.text) else live.text
        if live.node is None:
            return live.text if pair.relation == "cut off" and len(was.text.split()) <= _LONGEST_LABEL else None
        return self._drawn_part(live, now) if live.attribute == "text" and _is_longer(live.text, was.text) else None

    def _drawn_part(self, live: Phrase, now: Screen) -> str | None:
        """Return the drawn part of a text that is cut off, by OCR.

        A tree gives a text whole however little of it shows.
        """
        crop = now.crop(live.box)
        if crop is None or not differs_from(crop[:, -min(crop.shape[:2]) :], background_of(crop)).any():
            return None
        lines = self._model_of(now).ocr.read(now, live.box)
        drawn, whole = " ".join(line.text for line in lines), compact(live.text)
        is_sure = bool(lines) and min(line.confidence for line in lines) >= _SURE_READING
        is_short = len(compact(drawn)) < len(whole) - (not ELLIPSIS.search(drawn))
        return drawn if is_sure and is_short and whole.startswith(compact(drawn)[:-1]) else None


def _is_longer(live: str, recorded: str) -> bool:
    return sum(2 if has_han(letter) else 1 for letter in live) > len(recorded)
