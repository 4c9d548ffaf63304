"""Finding things on a screen. Knows no phone and no run folder."""

import os

# onnxruntime's official builds send usage events to Microsoft, unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
