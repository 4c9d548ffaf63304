import os
import subprocess
import sys


def test_onnxruntime_is_told_to_send_no_telemetry_before_it_loads():
    script = (
        "import os, sys, grounding.models.runtime;"
        "print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    )
    unset = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", script], env=unset, text=True).split() == ["1", "False"]
