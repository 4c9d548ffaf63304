"""Calibrates on the demo phone's screens, and fails if healing got worse: python -m tools.benchmarks.healing_guard"""

import sys

from agent.cli.terminal import say_table
from devices.geometry import Pixel
from devices.screen import Screen
from devices.virtual.demo import demo_phone
from grounding.healing import Healer
from grounding.healing.calibration.figures import attempt, by_tier
from grounding.healing.calibration.report import by_profile, rows
from grounding.healing.calibration.tiers import HARDER, PUBLISHED, scenarios
from grounding.ranking.grounder import Grounder
from tools.benchmarks.figures import MISSED, count, report

_LEAST_RECALL = 0.98  # in each tier, where no false heal is allowed
_WALKS = {
    "com.android.settings": ["Display", "Navigate up", "Search settings"],
    "com.example.shop": ["Honey", "Add to cart", "Navigate up", "Account", "Cart", "Checkout", "Place order"],
}


def demo_screens() -> list[Screen]:
    phone, screens = demo_phone(), []
    for package, labels in _WALKS.items():
        phone.launch(package)
        for label in [*labels, None]:
            screens.append(Screen(None, phone.front.dump().encode(), phone.display))
            if label:
                left, top, right, bottom = next(node.bounds for node in screens[-1].nodes if node.label == label)
                phone.front.tap(Pixel((left + right) // 2, (top + bottom) // 2), held=False)
    return list({screen.xml: screen for screen in screens}.values())


if __name__ == "__main__":
    healer = Healer(Grounder())
    trials = [attempt(healer, each) for each in scenarios(demo_screens(), PUBLISHED + HARDER)]
    tiers = by_tier(trials)
    say_table(rows("tier, then profile", tiers | by_profile(trials)))
    worse = [name for name, n in tiers.items() if n.wrong or n.false or n.right < _LEAST_RECALL * n.surviving]
    what = f"tiers with a false heal, or under {_LEAST_RECALL:.0%} recall"
    report(what, count(len(worse), len(tiers)).at_most(0))
    if worse:
        print(f"Healing got worse in: {', '.join(worse)}.", file=sys.stderr)
        sys.exit(MISSED)
