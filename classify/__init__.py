import os

# Both libraries report to their makers unless told otherwise, and ONNX Runtime must be told before it is imported.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
