"""A whole model as an ONNX file, which is written only once ONNX Runtime has scored as imbal does."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx

from imbal import __version__
from imbal.models.fitted_model import FittedModel, ModelMetadata, disclosure_warnings
from imbal.models.onnx.checking import largest_gap, probe_rows
from imbal.models.onnx.decisions import by_row_costs
from imbal.models.onnx.features import export_encoder
from imbal.models.onnx.graph import NotExportable, Tensor, hstack
from imbal.models.onnx.inputs import Inputs, NumberColumn
from imbal.models.onnx.predictors import export_predictor
from imbal.predictors.wrappers import final_rule
from imbal.system.output_files import OutputKind

PRODUCER = "imbal"


def _is_an_export(path: Path) -> bool:
    return onnx.load_model_from_string(path.read_bytes()).producer_name == PRODUCER


ONNX_FILE = OutputKind("ONNX file of imbal's", recognises=_is_an_export)


class Exported(NamedTuple):
    largest_gap: float  # between ONNX Runtime's scores and imbal's
    warnings: list[str]


def write_onnx(path: Path, metadata: ModelMetadata, fitted: FittedModel) -> Exported:
    ONNX_FILE.check(path)
    inputs = Inputs(metadata, fitted.schema)
    content = _model(inputs, metadata, fitted).SerializeToString()
    rows = probe_rows(inputs, fitted)
    gap = largest_gap(content, rows, inputs.names, metadata, fitted)
    ONNX_FILE.write(path, content)
    renamed = [(column, name) for column, name in inputs.names.items() if name != column]
    warnings = [f"The input of the column '{column}' is '{name}': ONNX forbids its name." for column, name in renamed]
    return Exported(gap, warnings + disclosure_warnings(path, metadata, fitted))


def _model(inputs: Inputs, metadata: ModelMetadata, fitted: FittedModel) -> onnx.ModelProto:
    scores = export_predictor(fitted.predictor, export_encoder(fitted.encoder, inputs.features))
    if metadata.costs and inputs.costs:
        costs = hstack([_cost(price, inputs) for price in metadata.costs])
        scores = by_row_costs(final_rule(fitted.predictor), scores, costs)
    classes = np.array([*metadata.classes, ""], object)  # the last is that of `NO_CLASS`
    score = (scores.positive, 1) if scores.n_classes == 2 else (scores.values, scores.n_classes)
    model = inputs.graph.model({"score": score, "prediction": (scores.predicted.rows_of(classes, object), 1)})
    model.producer_name = PRODUCER
    model.producer_version = __version__
    kinds = {inputs.names[name]: column.kind for name, column in inputs.columns.items()}
    facts = {"classes": metadata.classes, "inputs": kinds, "score_kind": metadata.score_kind}
    onnx.helper.set_model_props(model, {key: json.dumps(fact) for key, fact in facts.items()})
    return model


def _cost(price: float | str, inputs: Inputs) -> Tensor:
    if not isinstance(price, str):
        return inputs.graph.repeated([price])
    column = inputs.costs[price]
    if not isinstance(column, NumberColumn):
        raise NotExportable(f"'{price}' is both a cost and a category", "Name it under `numeric`, and fit again.")
    return column.values
