"""Ask a real server what a run would, and print what came of it. It checks the protocol, not the model's skill.

AGENT_MODEL__URL=http://127.0.0.1:8080/v1 python tools/served_model.py [--name NAME] [--dialect NAME] [--vision]
"""

import argparse
import os

from devices.errors import ModelError
from devices.geometry import Size
from devices.screen import Screen
from grounding.served import Endpoint, ServedModel
from grounding.served.probe import TRIALS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--name")
    parser.add_argument("--dialect", default="agent")
    parser.add_argument("--vision", action="store_true")
    arguments = parser.parse_args()
    if not (url := os.environ.get("AGENT_MODEL__URL")):
        parser.error("set AGENT_MODEL__URL to the server's address")
    options = {"temperature": 0, "max_tokens": 200}
    endpoint = Endpoint(
        url=url, key=os.environ.get("AGENT_MODEL__KEY"), timeout=120, options=options, **vars(arguments)
    )
    model = ServedModel(endpoint, lambda notice: print(f"  {notice}"))
    screen = TRIALS[0].screen() if endpoint.vision else Screen(display=Size(1080, 2400))
    questions = {
        "probe": model.probe,
        "plan": lambda: model.plan("buy tea in the shop", ["com.android.settings", "com.example.shop"], ""),
        "decide": lambda: model.decide("press Start", [], screen, ['button "Start"']),
    }
    for name, ask in questions.items():
        try:
            print(f"{name}: {ask()}")
        except ModelError as error:
            print(f"{name} failed: {error}")
        print(f"  {model.take_usage()}")


if __name__ == "__main__":
    main()
