"""Spare the processor the work that proves nothing, so that the whole suite stays quick."""

import contextlib
import gc
import hashlib
import os
import pickle
import threading

import cv2
import onnxruntime
import pytest

from agent.interaction import reactions
from devices.errors import AgentError
from devices.virtual.ui import system
from grounding.perception.ocr import Ocr
from tasks.files import write_whole


def pytest_configure(config):
    config.addinivalue_line("markers", "slow_ticker: a screen changes by itself, and only every few seconds")


@pytest.hookimpl(trylast=True)
def pytest_collection_finish():
    gc.freeze()  # the modules and tests stay to the end, so no collection need look at them
    gc.set_threshold(20_000)  # as in the command


@pytest.fixture(scope="session", autouse=True)
def one_thread_for_arithmetic():
    """The workers fill the cores already, so further threads would only wait for each other."""

    class OneThread(onnxruntime.SessionOptions):
        def __init__(self):
            super().__init__()
            self.intra_op_num_threads = 1

    cv2.setNumThreads(1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(onnxruntime, "SessionOptions", OneThread)
        yield


@pytest.fixture(scope="session")
def ocr_answers(tmp_path_factory):
    """A folder that is empty when the run starts, and that all its workers share."""
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "ocr-answers"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture(scope="session", autouse=True)
def ocr_reads_each_picture_once(ocr_answers):
    """Hundreds of tests show the same screens. The real model reads each, and its answer is kept by the pixels.

    So a test that forbids or counts OCR has to watch the methods of `Ocr`, and not onnxruntime.
    """
    reading = threading.Lock()  # a farm's phones all meet a new screen at once

    def once(compute, model):
        def read(ocr, image):
            getattr(ocr, model)  # which loads it, or raises why it cannot
            key = hashlib.sha256(f"{model} {ocr._language} {image.shape}".encode() + image.tobytes())
            with reading:
                if (file := ocr_answers / key.hexdigest()).exists():
                    return pickle.loads(file.read_bytes())
                answer = compute(ocr, image)
                with contextlib.suppress(AgentError):  # some tests fill the disk
                    write_whole(file, pickle.dumps(answer))
                return answer

        return read

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Ocr, "_find_lines", once(Ocr._find_lines, "_detector"))
        patch.setattr(Ocr, "_read_line", once(Ocr._read_line, "_recogniser"))
        yield


@pytest.fixture(scope="session", autouse=True)
def stopped_clock():
    """Or every screen would be a new picture each minute. A test of a running clock sets `time_of_day` itself."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(system, "time_of_day", lambda: "09:41")
        yield


@pytest.fixture(autouse=True)
def short_watch(request, monkeypatch):
    """A change in a narrow band may be a slow ticker's, and is watched for long. Most pages in tests are that narrow.

    The watch that the product gives a prompt change is enough here, except in a test that is marked `slow_ticker`.
    """
    if not request.node.get_closest_marker("slow_ticker"):
        monkeypatch.setattr(reactions, "_LONG_WATCH_SECONDS", reactions._WATCH_SECONDS)
