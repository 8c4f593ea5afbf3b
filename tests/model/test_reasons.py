"""What a crane says that it waits for, and what is offered meanwhile, must be true."""

from bridge.events import Action
from tests import sites
from tests.live.planner import GATE, YARD
from tests.sites import HOUR


def reasons(timeline, crane):
    return [state.why for state in timeline.cranes[crane].states]


def two_cranes(**tables):
    """C1 stands on B, and makes the first lift. C2 could set M2 from C."""
    return sites.site(
        cranes=[sites.crane("C1", "B", chart="K", set_up_h="8"), sites.crane("C2", "A", chart="K", set_up_h="24")],
        pads=[sites.pad("A", 40, 60), sites.pad("B", 240, 60), sites.pad("C", 200, 100)],
        modules=[sites.module("M1", sites.box(262, 60)), sites.module("M2", sites.box(222, 80))],
        charts=sites.CHART,
        **tables,
    )


def test_a_crane_names_the_one_that_can_start_sooner():
    assert "C1 can start on M2 sooner" in reasons(sites.run(two_cranes()), "C2")


def test_a_crane_whose_pad_is_covered_says_so():
    told = reasons(sites.run(two_cranes(facilities=[sites.trailer(200, 100)])), "C2")
    assert "it cannot lift M2 from C: the tail swings into Trailer" in told
    assert not [why for why in told if "sooner" in why]


def test_a_teardown_is_offered_only_while_it_would_be_taken():
    timeline = sites.run(YARD, [Action(HOUR, "move", "Trailer", *GATE)])

    def is_offered(time_s):
        choices = (choice for problem in timeline.open_problems(time_s) for choice in problem.choices)
        return any(choice.action.intent == "tear down" for choice in choices)

    assert all(timeline.open_problems(hours * HOUR) for hours in (2, 6, 9))
    assert [is_offered(hours * HOUR) for hours in (2, 6, 9)] == [False, False, True]
