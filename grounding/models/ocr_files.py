"""Find the rapidocr model that reads a language."""

from __future__ import annotations

from pathlib import Path

from devices.errors import UsageError
from grounding.models.store import ModelFile, ModelStore

# The scripts that the wheel's own recogniser lacks, by the codes of their languages.
_SCRIPTS = {
    "korean": ["ko"],
    "eslav": ["ru", "uk", "be"],
    "cyrillic": ["bg", "sr", "mk", "kk", "mn"],
    "th": ["thai"],
    "el": ["greek"],
    "arabic": ["ar", "fa", "ur"],
    "devanagari": ["hi", "mr", "ne"],
    "ta": ["tamil"],
    "te": ["telugu"],
}


def detector_path() -> Path:
    return _bundled("det")


def recogniser_path(language: str | None, store: ModelStore) -> Path:
    file = recogniser_file(language)
    return store.fetch(file) if file else _bundled("rec")


def script(language: str | None) -> str | None:
    return next((name for name, codes in _SCRIPTS.items() if (language or "").lower() in (name, *codes)), None)


def recogniser_file(language: str | None) -> ModelFile | None:
    """Return the model to download for a language, or None if the one in rapidocr's wheel reads it."""
    if language is None or language.lower() in ("latin", "english", "chinese", "japanese"):
        return None
    from rapidocr.inference_engine.base import FileInfo, InferSession
    from rapidocr.utils.model_resolver import route_to_model_key
    from rapidocr.utils.typings import EngineType, ModelType, OCRVersion, TaskType

    if name := script(language):
        wanted = FileInfo(EngineType.ONNXRUNTIME, OCRVersion.PPOCRV5, TaskType.REC, name, ModelType.MOBILE)
        listed = InferSession.get_model_url(wanted)
        return ModelFile(f"ocr/{listed['model_dir'].rpartition('/')[2]}", listed["model_dir"], listed["SHA256"])
    try:
        route_to_model_key(TaskType.REC, OCRVersion.PPOCRV6, language.lower(), ModelType.SMALL)
    except ValueError as error:
        raise UsageError(
            f"OCR has no language {language!r}. Leave it unset for Latin, Chinese and Japanese script, "
            f"or choose one of {', '.join(_SCRIPTS)}."
        ) from error
    return None


def _bundled(task: str) -> Path:
    import rapidocr

    return Path(rapidocr.__file__).parent / "models" / f"PP-OCRv6_{task}_small.onnx"
