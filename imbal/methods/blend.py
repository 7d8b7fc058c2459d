"""The default method."""

from imbal.methods.recipe import Recipe
from imbal.methods.rivals import rotation_forest


def blend() -> Recipe:
    return rotation_forest()
