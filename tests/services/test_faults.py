"""A short seeded run with each kind of fault. benchmarks/faults.py is the long one."""

import random

import pytest

from annotation.services.kinds import KINDS
from tests.support import faults
from tests.support.audit import audit
from tests.support.scenarios import load_scenarios
from tests.support.services import running
from tests.support.simulation import Simulation

SEED = 6


@pytest.mark.parametrize("way", ["embedded", "team"])
def test_nothing_is_lost_and_every_job_ends_with_nobody_stepping_in(way):
    with running(way, **faults.VARIABLES) as server:
        simulation = Simulation(server, seed=SEED)
        causes = faults.Faults(simulation)
        with simulation:
            for name in random.Random(SEED).sample(causes.names, len(causes.names)):
                causes.cause(name)
            simulation.wait_for_every_kind()

        assert audit(simulation) == [], server.log[-5000:]


def test_every_kind_of_assignment_comes_under_the_faults():
    simulated = {kind for scenario in load_scenarios() for kind in scenario.KINDS}
    claimable = {name for name, kind in KINDS.items() if kind.claimed_by}
    assert simulated == claimable, "Add a module to tests/support/scenarios/."
