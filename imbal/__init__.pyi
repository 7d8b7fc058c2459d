# What type checkers and editors read in place of the lazy imports of __init__.py.

from imbal.api import compare as compare
from imbal.api import fit as fit
from imbal.api import load as load
from imbal.api import run as run
from imbal.api.describing import describe as describe
from imbal.api.resampling import resample as resample
from imbal.api.results import Results as Results
from imbal.api.rows_and_splits import SplitDataset as SplitDataset
from imbal.api.rows_and_splits import dataset as dataset
from imbal.errors import GoalNotKept as GoalNotKept
from imbal.errors import InputError as InputError
from imbal.estimators.of_papers import ARIRF as ARIRF
from imbal.estimators.of_papers import ATTB as ATTB
from imbal.estimators.of_papers import MatchingClustering as MatchingClustering
from imbal.estimators.of_papers import MixedEnsemble as MixedEnsemble
from imbal.estimators.of_papers import RUSMultiple as RUSMultiple
from imbal.estimators.of_papers import RUSOnce as RUSOnce
from imbal.estimators.of_papers import RUSReplacement as RUSReplacement
from imbal.messages.notes import AdjustmentWarning as AdjustmentWarning
from imbal.models.blend_estimator import Blend as Blend
from imbal.models.model import Model as Model
from imbal.models.monitoring.evaluation import Evaluation as Evaluation
from imbal.tables.description import Description as Description

__version__: str
_IMPORTED_AT: float
