import pytest
from hypothesis import HealthCheck, settings

import shinsokaku

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", params=["fast", "default"])
def either_analyzer(request):
    return shinsokaku.Analyzer(fast=request.param == "fast")
