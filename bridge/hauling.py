"""A module on its transporter, which is routed as one rigid outline."""

import math
from dataclasses import replace

from .equipment import Envelope
from .events import LoadPose, Pose, Upending
from .kinematics import load_centre
from .project import Box, Module, Point, Settings
from .two_cranes import Lugs

FILE_WIDTH_M, AXLE_PITCH_M, AXLE_LINE_T = 2.43, 1.4, 43.0
"""A self-propelled transporter is made of files side by side. Each axle line of a file carries so many tonnes."""
TURN_DEG_MIN = 45.0
_LEAST_LINES = 4
_SUPPORTED_SHARE = 0.7
"""However light a load is, the deck is under about this share of its length."""
_WIDTH_STEP_M, _STEP_M = 0.25, 1.0
"""Outlines are rounded up to these, so that modules of about one size share their routes."""


def vehicle_size_m(settings: Settings, module: Module) -> tuple[float, float]:
    """Return the length and the width of the transporter that carries the module."""
    weight_t, files = module.weight_t * (1 + settings.contingency_pct / 100), settings.transporter_files
    for_weight = math.ceil(weight_t / (files * AXLE_LINE_T))
    for_length = math.floor(as_hauled(module).length_m * _SUPPORTED_SHARE / AXLE_PITCH_M)
    return max(for_weight, for_length, _LEAST_LINES) * AXLE_PITCH_M, files * FILE_WIDTH_M


def as_hauled(module: Module) -> Box:
    """Return the module's size as it travels: lengthwise, and on its side if it arrives lying down."""
    box = module.box
    if module.arrives == "lying":
        return replace(box, length_m=box.height_m, height_m=box.length_m)
    return replace(box, length_m=max(box.length_m, box.width_m), width_m=min(box.length_m, box.width_m))


def loaded_transporter(settings: Settings, module: Module) -> Envelope:
    box, (length_m, width_m) = as_hauled(module), vehicle_size_m(settings, module)
    return Envelope(
        width_m=_rounded_up(max(box.width_m, width_m), _WIDTH_STEP_M),
        length_m=_rounded_up(max(box.length_m, length_m), _STEP_M),
        tail_swing_m=0.0,
        height_m=_rounded_up(box.height_m + settings.transporter_height_m, _STEP_M),
        max_slope_pct=settings.transporter_slope_pct,
        ground_pressure_kpa=settings.transporter_kpa,
    )


def transporter_overhang_m(settings: Settings, module: Module) -> float:
    """Return how far the outline that is routed reaches beyond the module's own."""
    box, envelope = as_hauled(module), loaded_transporter(settings, module)
    return math.hypot(envelope.length_m - box.length_m, envelope.width_m - box.width_m) / 2


def set_down(module: Module, slew_centre: Point, pick: LoadPose, upending: Upending | None) -> Pose:
    """Return where the transporter ends, for the module to lie as its lift begins. A lying one comes tail first."""
    box, (x_m, y_m), heading_deg = module.box, load_centre(slew_centre, pick), pick.rotation_deg
    if upending:
        heading_deg, behind_m = upending.lies_deg, Lugs.of(module).head_m - box.height_m / 2
        x_m += behind_m * math.cos(math.radians(heading_deg))
        y_m += behind_m * math.sin(math.radians(heading_deg))
    elif box.width_m > box.length_m:
        heading_deg += 90
    return Pose(round(x_m, 3), round(y_m, 3), round(heading_deg % 360, 4), pick.z_m)


def _rounded_up(metres: float, step_m: float) -> float:
    return math.ceil(metres / step_m - 1e-6) * step_m
