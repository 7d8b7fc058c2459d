import doctest
import inspect

import pytest

import imbal


@pytest.mark.parametrize("name", imbal.__all__)
def test_every_public_name_has_an_example_that_holds(name):
    thing, runner = getattr(imbal, name), doctest.DocTestRunner()
    assert "Examples\n--------" in inspect.cleandoc(thing.__doc__)
    for example in doctest.DocTestFinder().find(thing, globs={}):
        runner.run(example)
    assert runner.tries and not runner.failures


@pytest.mark.parametrize("name", imbal.__all__)
def test_every_parameter_is_described(name):
    thing = getattr(imbal, name)
    is_called_by_users = inspect.isfunction(thing) or hasattr(thing, "get_params")
    parameters = inspect.signature(thing).parameters if is_called_by_users else []
    described = {line.split(" :")[0].strip("*") for line in inspect.cleandoc(thing.__doc__).splitlines()}
    assert set(parameters) <= described and "Examples" in described
