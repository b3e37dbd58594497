import pytest

from igroteka.sim import Bench


@pytest.fixture(params=["rtl", pytest.param("gates", marks=pytest.mark.sweep)])
def long_play(request):
    """As `play`, for a test of many games. Shorter tests cover the slower engine by default."""
    return lambda machine: Bench(machine, request.param)
