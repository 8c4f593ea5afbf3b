import math

import pytest
from scipy import stats

from simcore.rules.chance import Chance, parse, typical_s

SPREAD = math.sqrt(math.log(1 + (2 / 5) ** 2))
ORACLES = {
    "uniform(2, 6)": stats.uniform(2, 4),
    "Triangular (2; 4; 7)": stats.triang(0.4, 2, 5),
    "triangular(2, 2, 7)": stats.triang(0, 2, 5),
    "pert(2, 4, 10)": stats.beta(2, 4, 2, 8),
    "normal(2, 3)": stats.truncnorm(-2 / 3, math.inf, 2, 3),
    "lognormal(5, 2)": stats.lognorm(SPREAD, scale=5 * math.exp(-(SPREAD**2) / 2)),
    "exponential(160)": stats.expon(scale=160),
}


@pytest.mark.parametrize("duration", ORACLES)
def test_a_distribution_has_scipys_mean_and_quantiles(duration):
    shares, ours = [0.001, 0.1, 0.4, 0.5, 0.9, 0.999], parse(duration)
    assert ours.mean_h == pytest.approx(ORACLES[duration].mean())
    assert [ours.hours(share) for share in shares] == pytest.approx(ORACLES[duration].ppf(shares), rel=1e-3)


@pytest.mark.parametrize(
    ("duration", "seconds"), [("", 0), (" 1.5 ", 5400), ("pert(2,2,2)", 7200), ("normal(1, 0)", 3600)]
)
def test_a_certain_duration_is_the_same_for_any_seed(duration, seconds):
    assert {typical_s(duration), *(Chance(seed).seconds(duration, "lift") for seed in range(5))} == {seconds}


@pytest.mark.parametrize(
    ("duration", "message"),
    [
        ("soon", "write hours"),
        ("-1", "from 0 to"),
        ("nan", "from 0 to"),
        ("gamma(1, 2)", "the distributions are"),
        ("uniform(1)", r"write uniform\(least, most\)"),
        ("triangular(4, 2, 7)", "the order is least, likeliest, most"),
        ("lognormal(0, 1)", "above 0"),
    ],
)
def test_a_faulty_duration_is_explained(duration, message):
    with pytest.raises(ValueError, match=message):
        parse(duration)


def test_a_draw_depends_on_its_seed_and_key_alone():
    chance = Chance(7)
    others = [chance.share("lift", "M2"), chance.share("delay", "M1"), Chance(8).share("lift", "M1")]
    assert chance.share("lift", "M1") == Chance(7).share("lift", "M1") not in others
    assert chance.share("a", "bc") != chance.share("ab", "c")


def test_draws_are_uniform_and_unrelated():
    first, second = ([Chance(seed).share("lift", number) for number in range(3000)] for seed in (1, 2))
    assert stats.kstest(first, "uniform").pvalue > 0.01
    assert abs(stats.pearsonr(first, second)[0]) < 0.05
