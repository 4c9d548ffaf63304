"""`agent models`: download the models that are not in the package."""

from pathlib import Path
from typing import Annotated

import typer

from agent.cli import options, terminal


def command(
    folder: Annotated[
        Path | None, typer.Option("--dir", metavar="FOLDER", help="Use this folder instead of the user's cache.")
    ] = None,
    status: Annotated[bool, typer.Option("--status", help="Only show what is there; fetch nothing.")] = False,
    as_json: options.Json = False,
) -> None:
    """Fetch the models that are not in the package, for use offline, and check their checksums."""
    from agent.settings import load_settings
    from grounding.models import entailment, minilm, ocr_files
    from grounding.models.store import ModelStore

    settings = load_settings(models_dir=folder)
    store = ModelStore(settings.models_dir)
    recogniser = ocr_files.recogniser_file(settings.ocr_language)
    files = [*minilm.files(), *entailment.files(), *filter(None, [recogniser])]
    for file in [] if status else files:
        store.fetch(file)
    listed = [{"name": file.name, "state": store.state(file), "path": store.path(file)} for file in files]
    if as_json:
        return terminal.say_json(listed)
    if folder:
        terminal.progress(f"Other commands use this folder when AGENT_MODELS_DIR is {folder.resolve()}.")
    return terminal.say_table([[model["state"], model["path"]] for model in listed])
