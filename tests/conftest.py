import os

import pytest
from hypothesis import settings

from igroteka.sim import Bench
from igroteka.sim.engines.engine import ENGINES

os.environ["LANGUAGE"] = "en"  # It outranks the locale, here and in every command that a test starts.

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture
def play(engine):
    """Makes a Bench, once on each engine."""
    return lambda machine: Bench(machine, engine)
