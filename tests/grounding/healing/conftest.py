import pytest

from grounding.healing import Healer
from grounding.locate import Grounder


@pytest.fixture
def healer():
    return Healer(Grounder())
