"""What the film says in each frame."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bridge.events import Action, Move
from bridge.timeline import Timeline

from .film_options import FilmOptions

_LIFT, _MOVE, _NEWS = range(3)
_HELD_S = {_LIFT: 1.0, _MOVE: 1.0, _NEWS: 4.0}
"""How long a caption stays at least, in the film's own seconds, unless a more important one comes."""
_DONE = {"move": "is moved", "add": "is added", "remove": "is removed"}


@dataclass(frozen=True)
class Lines:
    """The date, the counts and the caption to show in each frame."""

    dates: list[str]
    counts: list[str]
    captions: list[str]


def lines_of(timeline: Timeline, times: NDArray[np.float64], options: FilmOptions) -> Lines:
    project, total = timeline.project, len(timeline.project.modules)
    set_s = sorted(
        next((time_s for time_s, state in zip(h.times_s, h.states, strict=True) if state.stage == "set"), np.inf)
        for h in timeline.modules.values()
    )
    counts = np.searchsorted(set_s, times, "right").tolist()
    return Lines(
        [project.day(time_s) for time_s in times.tolist()],
        [f"{count} of {total} module{'s' * (total != 1)} set" for count in counts],
        _captions(timeline, times, options),
    )


def _captions(timeline: Timeline, times: NDArray[np.float64], options: FilmOptions) -> list[str]:
    """Return each frame's caption: the most important thing that is going on, and of equals the latest."""
    wanted = [(-1, "")] * len(times)
    for rank, start_s, end_s, text in sorted(_happenings(timeline, options.followed(timeline))):
        if times[0] <= end_s and start_s <= times[-1]:
            first = int(times.searchsorted(start_s))
            last = max(int(times.searchsorted(end_s)), first + (rank == _NEWS))
            wanted[first:last] = [(rank, text)] * (last - first)
    captions, shown, free_from = [], (-1, ""), 0.0
    for frame, caption in enumerate(wanted):
        if caption != shown and (frame >= free_from or caption[0] > shown[0] or caption[0] == _NEWS):
            shown, free_from = caption, frame + _HELD_S.get(caption[0], 0) * options.fps
        captions.append(shown[1])
    return captions


def _happenings(timeline: Timeline, crane: str) -> Iterator[tuple[int, int, int, str]]:
    weights_t = {module.id: module.weight_t for module in timeline.project.modules}
    weight, length = timeline.project.units.weight, timeline.project.units.length
    for id, lift in timeline.lifts.items():
        if crane in ("", lift.crane):
            share = "" if lift.utilisation_pct is None else f", {lift.utilisation_pct:.0f}% of chart"
            load = f"{weight.stated(weights_t[id])} at {length.text(lift.radius_m)}"
            yield _LIFT, lift.start_s, lift.end_s, f"{lift.crane} sets {id} from {lift.pad}: {load}{share}"
    for move in timeline.moves.values():
        if crane in ("", move.crane) and move.distance_m:
            yield _MOVE, move.start_s, move.end_s, f"{move.crane} {_journey(move)}: {length.text(move.distance_m)}"
    for history in timeline.problems.values():
        yield _NEWS, history.times_s[0], history.times_s[0], history.states[0].message
    for action in timeline.actions:
        if text := _deed(action):
            yield _NEWS, action.time_s, action.time_s, text


def _journey(move: Move) -> str:
    if move.purpose == "give way":
        return "gives way"
    origin = f" from {move.origin}" if move.origin else ""
    return f"{'leaves, driving' if move.purpose == 'exit' else 'drives'}{origin} to {move.destination or 'open ground'}"


def _deed(action: Action) -> str:
    if action.action in _DONE:
        return f"{action.target} {_DONE[action.action]}"
    return action.intent and f"{action.target or 'Site'}: {action.intent.replace('_', ' ')}"
