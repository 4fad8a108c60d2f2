"""Seeded simulations with item and annotator effects."""

import pytest

from benchmarks import coverage
from benchmarks.simulated_votes import Panel
from storyjury.db.errors import UserError
from storyjury.studies.analysis import Assumptions, from_pilot, plan
from tests.studies.analysis.tables import grid


def test_preference_intervals_cover():
    assert 0.93 <= coverage.preference_coverage(Panel(), runs=500) <= 0.98


def test_strength_intervals_cover():
    assert 0.93 <= coverage.strength_coverage(Panel(), runs=300) <= 0.98


def test_correlation_intervals_cover():
    for name, held in coverage.correlation_coverage(Panel(), runs=500).items():
        assert 0.93 <= held <= 0.98, name


def test_planned_power_is_simulated_power():
    _, planned, simulated = coverage.planned_and_simulated_power(Panel(), 0.3, 0.8, runs=600)
    assert planned >= 0.8
    assert simulated == pytest.approx(planned, abs=0.05)


def test_independent_votes_need_the_textbook_number():
    independent = Assumptions(0.55, 0, 0, 0, votes_per_item=1, items_per_annotator=1)
    assert plan(independent).items == pytest.approx(783, rel=0.05)


def test_a_plan_is_the_smallest_and_is_costed():
    assumed = Assumptions(pairs=2, seconds=36, checks=0.25, hourly_pay=10, fee=0.2)
    planned = plan(assumed)
    assert plan(assumed, items=planned.items - 1).power < 0.8 <= planned.power
    assert planned.items > plan(Assumptions()).items
    assert planned.cost == pytest.approx(planned.items * 5 * 2 * 1.25 * 0.01 * 10 * 1.2)


def test_a_pilot_without_variation_is_refused():
    with pytest.raises(UserError, match="too small"):
        from_pilot(grid("a"), Assumptions())


@pytest.mark.parametrize(
    "wrong",
    [{"preference": 0.5}, {"preference": 60}, {"ties": 0.9}, {"pairs": 0}, {"fee": float("nan")}],
)
def test_impossible_assumptions_are_refused(wrong):
    with pytest.raises(UserError):
        Assumptions(**wrong)
