"""A model as an ONNX file. `features` and `predictors` say how each kind of part is exported."""

from importlib.util import find_spec

from imbal.errors import InputError

if not (find_spec("onnx") and find_spec("onnxruntime")):
    raise InputError(
        "an export to ONNX needs onnx and onnxruntime. Install imbal with its extra: pip install '.[onnx]'"
    )
