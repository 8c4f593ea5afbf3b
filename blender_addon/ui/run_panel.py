"""The first panel: Run Simulation, and once a run is shown, its clock, its cranes and what holds it up."""

from typing import TypeAlias

import bpy

from bridge.events import Problem

from ..live import current, wording
from ..live.remarks import remarks
from ..live.shown import ShownRun
from .checking import draw_problem
from .run_actions import draw_choice, selected_id
from .run_options import options
from .sidebar import SidebarPanel, labelled, paragraph

Context: TypeAlias = bpy.types.Context
Layout: TypeAlias = bpy.types.UILayout

_ICONS = {"info": "INFO", "warning": "ERROR", "error": "CANCEL"}
_PROBLEMS_SHOWN = 3


class CRANEWAY_PT_run(SidebarPanel, bpy.types.Panel):
    bl_label = "Run"
    bl_order = 0

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(context.scene.craneway.format_version)

    def draw(self, context: Context) -> None:
        layout, run = self.layout, current.shown()
        if current.state.task:
            share, words = current.state.progress
            row = layout.row(align=True)
            row.progress(factor=share, text=words)
            row.operator("craneway.stop", text="", icon="X")
        elif run:
            _draw_clock(layout, run)
        else:
            row = layout.row()
            row.scale_y = 1.8
            row.operator("craneway.run", icon="PLAY")
            if bpy.ops.craneway.reset.poll():
                layout.operator("craneway.reset", icon="LOOP_BACK")
        for line in remarks.text.splitlines()[:8]:
            paragraph(layout, line, _ICONS[remarks.level], remarks.level == "error")
        if run and run.has_begun:
            _draw_problems(layout, run)
            _draw_actions(layout, context)
        _draw_sections(layout, run)


def _draw_clock(layout: Layout, run: ShownRun) -> None:
    row = layout.row(align=True)
    row.scale_y = 1.5
    if (owned := current.owned()) and owned.prompt:
        row.operator(
            "craneway.play", text="Blocked" if run.timeline.status == "blocked" else "Go On Anyway", icon="PLAY"
        )
    elif run.playing:
        row.operator("craneway.pause", icon="PAUSE")
    else:
        row.operator("craneway.play", text="Replay" if run.is_over else "Run", icon="PLAY")
    row = layout.row(align=True)
    for name in ("step", "stop", "reset"):
        row.operator(f"craneway.{name}")
    done, total = run.timeline.modules_set(run.time_s), len(run.project.modules)
    layout.label(text=wording.date(run.project, run.time_s), icon="TIME")
    layout.row().progress(factor=done / (total or 1), text=f"{done} of {total} set")
    layout.prop(options(), "hours_per_s", text="Hours a Second")


def _draw_problems(layout: Layout, run: ShownRun) -> None:
    problems = [problem for problem in run.timeline.open_problems(run.time_s) if problem.severity != "note"]
    problems.sort(key=lambda problem: problem.severity != "stop")
    for problem in problems[:_PROBLEMS_SHOWN]:
        _draw_remedies(draw_problem(layout, problem), problem)
    if len(problems) > _PROBLEMS_SHOWN:
        layout.label(text=f"{len(problems) - _PROBLEMS_SHOWN} more are under Results")


def _draw_remedies(layout: Layout, problem: Problem) -> None:
    column = layout.column(align=True)
    for choice in problem.choices:
        draw_choice(column, choice)


def _draw_actions(layout: Layout, context: Context) -> None:
    if not (run := current.owned()):
        return
    if run.is_replaying:
        paragraph(layout, "Replaying the run up to this date", "SORTTIME")
        return
    id, row = selected_id(context), layout.row(align=True)
    if id in run.timeline.cranes or id in run.timeline.modules:
        row.operator("craneway.act", text=f"{id}…", icon="DOWNARROW_HLT", translate=False).target = id
    row.operator("craneway.act", text="Site…", icon="DOWNARROW_HLT").target = ""
    if not id and not run.timeline.actions and not run.is_over:
        paragraph(layout, "Select a facility and press G to move it, or select a crane or module to act on it.")


def _draw_sections(layout: Layout, run: ShownRun | None) -> None:
    sections = {"Rewind": _draw_rewind, "View": _draw_view} if run else {"Options": _draw_options}
    for title, draw in (sections | {"Share": _draw_sharing}).items():
        header, body = layout.panel(f"craneway_run_{title}", default_closed=True)
        header.label(text=title)
        if body:
            draw(body)


def _draw_rewind(layout: Layout) -> None:
    column = layout.column(align=True)
    column.prop(options(), "share", text="Run So Far", slider=True)
    column.prop(options(), "date", text="")
    layout.operator("craneway.branch", icon="DECORATE_DRIVER")
    if (run := current.owned()) and run.earlier:
        layout.operator("craneway.open_run", text="Open the Earlier Run").directory = str(run.earlier)
    layout.operator("craneway.keep_as_plan", icon="CHECKMARK")


def _draw_view(layout: Layout) -> None:
    column = layout.column()
    for name in ("skip_idle", "slow_for_moves", "routes", "earlier_routes", "keep_clear"):
        column.prop(options(), name)
    labelled(layout, "Mesh Of").prop(options(), "mesh_crane", text="")


def _draw_options(layout: Layout) -> None:
    for name, label in (("seed", "Seed"), ("runs", "Runs In"), ("intents", "Intents")):
        labelled(layout, label, 0.35).prop(options(), name, text="")
    layout.operator("craneway.open_run", text="Open a Saved Run…", icon="FILE_FOLDER")


def _draw_sharing(layout: Layout) -> None:
    if current.shown():
        layout.operator("craneway.copy_invitation", icon="COPYDOWN")
        return
    layout.prop(options(), "share_widely")
    labelled(layout, "Invitation", 0.35).prop(options(), "invitation", text="")
    row = layout.row(align=True)
    row.operator("craneway.follow")
    row.operator("craneway.run", text="Run There").remote = True


CLASSES = (CRANEWAY_PT_run,)
