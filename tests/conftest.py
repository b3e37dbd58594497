import gc
import os

import pytest
from hypothesis import settings

from igroteka.sim import Bench
from igroteka.sim.engines.engine import ENGINES

os.environ["LANGUAGE"] = "en"  # It outranks the locale, here and in every command that a test starts.

# Elaboration makes millions of small objects, and each full collection goes over all that earlier tests have cached.
gc.set_threshold(50_000, 20, 20)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture
def play(engine):
    """Makes a Bench, once on each engine."""
    return lambda machine: Bench(machine, engine)
