"""Decides what the viewport's overlay shows, from the run and the view options."""

from collections.abc import Iterator

import bpy

from ..live import current, wording
from ..live.overlay import draw_ground, draw_screen, marks
from ..live.overlay.marks import Colour, Mark, rgba
from ..live.remarks import remarks
from ..live.shown import ShownRun
from ..navigation.survey.ground import Ground
from ..scene.frame import Frame
from . import planning
from .run_options import options
from .sidebar import site_units

_COLOURS = {"info": "#ffffff", "warning": "#ffc233", "error": "#ff9d90"}
_KEY = "#c8ccd0"
_LEVEL = Ground({}, 1)
_CRANES_TOLD = 10
_callbacks: list[object] = []


def _marks() -> Iterator[Mark]:
    state, chosen = current.state, options()
    run, lit = state.run, [state.lit] if state.lit else []
    yield from marks.found_routes(state.legs, site_units().length)
    if not run and (plan := planning.state.previewed):
        yield from marks.plan(plan)
    if run and run.has_begun:
        if run.geometry and (crane := run.geometry.cranes.get(chosen.mesh_crane)) and (layout := run.layout()):
            yield from marks.navigation_mesh(layout.mesh(crane.envelope, -1), run.project.settings.bounds_m)
        if chosen.keep_clear:
            yield from marks.keep_clear_this_week(run.timeline, run.time_s)
        if chosen.routes:
            yield from marks.routes(run, chosen.earlier_routes)
        if (owned := current.owned()) and owned.preview:
            yield from marks.previewed(run, owned.preview)
        asked = {problem.id for problem in lit}
        lit = [each for each in run.timeline.open_problems(run.time_s) if each.severity == "stop" or each.id in asked]
    if project := run.project if run else state.project:
        yield from marks.blockers(lit, project, run)


def _lines(run: ShownRun) -> Iterator[tuple[str, Colour]]:
    for crane in run.project.cranes[:_CRANES_TOLD]:
        state = run.timeline.cranes[crane.id].at(run.time_s)
        yield wording.doing(state), _lighter(rgba(run.project.colour(crane)))
    if options().mesh_crane in run.timeline.cranes:
        yield f"{options().mesh_crane}'s centre: green turns, amber goes straight only, red is barred", rgba(_KEY)
    if options().keep_clear:
        yield "Orange: keep clear this week", rgba(_KEY)
    if (owned := current.owned()) and owned.preview:
        yield from ((warning, rgba(_COLOURS["warning"])) for warning in owned.preview.warnings)
    elif owned and owned.prompt:
        yield f"Paused. {owned.prompt.message}", rgba(_COLOURS["warning"])
    elif remarks.is_fresh:
        yield remarks.text, rgba(_COLOURS[remarks.level])
    elif run.is_at_the_finish:
        yield wording.complete(run.timeline), rgba(_COLOURS["info"])


def _lighter(colour: Colour) -> Colour:
    red, green, blue = (0.45 + 0.55 * value for value in colour[:3])
    return red, green, blue, 1.0


def _is_wanted() -> bool:
    state = current.state
    has_marks = state.run or state.lit or state.legs or planning.state.previewed
    return bool(has_marks) and bpy.context.space_data.overlay.show_overlays


def _on_ground() -> None:
    if _is_wanted():
        run = current.shown()
        ground = run.geometry.survey.ground if run and run.geometry else _LEVEL
        draw_ground(list(_marks()), Frame.of(bpy.context.scene), ground.levels)


def _on_screen() -> None:
    if _is_wanted():
        title, share, lines = "", 0.0, []
        if (run := current.shown()) and run.has_begun:
            title, lines = wording.date(run.project, run.time_s), list(_lines(run))
            share = run.timeline.modules_set(run.time_s) / (len(run.project.modules) or 1)
        draw_screen(_marks(), Frame.of(bpy.context.scene), title, share, lines)


def register() -> None:
    for callback, stage in ((_on_ground, "POST_VIEW"), (_on_screen, "POST_PIXEL")):
        _callbacks.append(bpy.types.SpaceView3D.draw_handler_add(callback, (), "WINDOW", stage))


def unregister() -> None:
    while _callbacks:
        bpy.types.SpaceView3D.draw_handler_remove(_callbacks.pop(), "WINDOW")
