import pytest

from grounding.healing import Healer
from grounding.ranking.grounder import Grounder


@pytest.fixture
def healer():
    return Healer(Grounder())
