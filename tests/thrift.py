"""Spare the processor the work that proves nothing, so that the whole suite stays quick."""

import contextlib
import gc
import hashlib
import os
import pickle
import threading
from functools import lru_cache

import cv2
import numpy as np
import onnxruntime
import pytest
import uiautomator2.core

from agent.interaction import reactions
from devices import screen
from devices.errors import AgentError
from devices.virtual.ui import system
from grounding.perception.ocr import Ocr
from grounding.served.frame import Frame
from tasks.files import write_whole


def pytest_configure(config):
    gc.set_threshold(20_000)  # as in the command
    config.addinivalue_line("markers", "slow_ticker: a screen changes by itself, and only every few seconds")


@pytest.hookimpl(trylast=True)
def pytest_collection_finish():
    gc.freeze()  # the modules and tests stay to the end, so no collection need look at them


@pytest.fixture(scope="session")
def for_the_run():
    """Like `monkeypatch`, until the last test has ended. No process that a test starts is affected."""
    with pytest.MonkeyPatch.context() as patch:
        yield patch


@pytest.fixture(scope="session", autouse=True)
def one_thread_for_arithmetic(for_the_run):
    """The workers fill the cores already, so further threads would only wait for each other."""

    class OneThread(onnxruntime.SessionOptions):
        def __init__(self):
            super().__init__()
            self.intra_op_num_threads = 1

    cv2.setNumThreads(1)
    for_the_run.setattr(onnxruntime, "SessionOptions", OneThread)


@pytest.fixture(scope="session", autouse=True)
def each_picture_is_worked_on_once(for_the_run, tmp_path_factory):
    """Hundreds of tests show the same screens. The real code reads or scales each, and its answer is kept by pixels.

    The answers are in a folder that is empty when the run starts, and that all its workers share. So a test that
    forbids or counts OCR has to watch the methods of `Ocr`, and not onnxruntime.
    """
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "answers"
    folder.mkdir(exist_ok=True)
    working = threading.Lock()  # a farm's phones all meet a new screen at once

    def keep_answers(kind, name, settings):
        """`settings` gives all that the answer depends on besides the picture."""
        compute = getattr(kind, name)

        def method(self, image):
            key = hashlib.sha256(f"{name} {settings(self)} {image.shape}".encode())
            key.update(np.ascontiguousarray(image))
            with working:
                if (file := folder / key.hexdigest()).exists():
                    return pickle.loads(file.read_bytes())
                answer = compute(self, image)
                with contextlib.suppress(AgentError):  # some tests fill the disk
                    write_whole(file, pickle.dumps(answer))
                return answer

        for_the_run.setattr(kind, name, method)

    # Each `Ocr` still has to open its models, or raise why it cannot.
    keep_answers(Ocr, "_find_lines", lambda ocr: bool(ocr._detector))
    keep_answers(Ocr, "_read_line", lambda ocr: ocr._recogniser and ocr._language)
    keep_answers(Frame, "jpeg", lambda frame: frame.size)
    for_the_run.setattr(screen, "decoded_jpeg", lru_cache(maxsize=32)(screen.decoded_jpeg))


@pytest.fixture(scope="session", autouse=True)
def stopped_clock(for_the_run):
    """Or every screen would be a new picture each minute. A test of a running clock sets `time_of_day` itself."""
    for_the_run.setattr(system, "time_of_day", lambda: "09:41")


@pytest.fixture(scope="session", autouse=True)
def small_server_jar(for_the_run, tmp_path_factory):
    """Every new phone is sent uiautomator2's server, which the virtual phone never opens."""
    jar = tmp_path_factory.mktemp("jar") / "u2.jar"
    jar.write_bytes(b"a server")
    for_the_run.setattr(uiautomator2.core, "with_package_resource", lambda name: contextlib.nullcontext(jar))


@pytest.fixture(autouse=True)
def short_watch(request, monkeypatch):
    """A change in a narrow band may be a slow ticker's, and is watched for long. Most pages in tests are that narrow.

    The watch that the product gives a prompt change is enough here, except in a test that is marked `slow_ticker`.
    """
    if not request.node.get_closest_marker("slow_ticker"):
        monkeypatch.setattr(reactions, "_LONG_WATCH_SECONDS", reactions._WATCH_SECONDS)
