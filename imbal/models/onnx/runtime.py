"""Run a graph in ONNX Runtime."""

import numpy as np
import onnxruntime

from imbal.models.onnx.graph import NotExportable

MEND = "Nothing was written. Score with `imbal predict`, and please report this."


def run(content: bytes, inputs: dict[str, np.ndarray]) -> list[np.ndarray]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4  # an error is told once, below
    try:
        session = onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
        return session.run(None, inputs)
    except Exception as error:  # ONNX Runtime's errors have no common class
        raise NotExportable(f"ONNX Runtime {onnxruntime.__version__} cannot run it ({error})", MEND) from error
