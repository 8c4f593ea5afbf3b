"""A real Blender window on a virtual screen, with the mouse, the keyboard, a camera and a way to run Python in it."""

import json
import os
import select
import signal
import subprocess
import textwrap
import time
from contextlib import suppress
from pathlib import Path

from blender_addon.packaging.application import environment

WIDTH, HEIGHT = 1360, 880
PATIENCE_S = 120
BUTTONS = {"left": 1, "middle": 2, "right": 3}


class Screen:
    """An Xvfb. Coordinates are pixels from its top left corner, as in a screenshot."""

    def __init__(self):
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-nolisten", "tcp", "-noreset"]
        self.process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
        )
        assert select.select([self.process.stdout], [], [], PATIENCE_S)[0], "Xvfb did not start"
        self.display = f":{int(self.process.stdout.readline())}"


class Window:
    """`home` holds this Blender's preferences and extensions, its log, and what is needed to find it again."""

    def __init__(self, home):
        self.home = Path(home).absolute()
        self._started = []

    def start(self, program, site=None):
        screen = Screen()
        (self.home / "display").write_text(screen.display)
        for stale in ("request.py", "reply.json"):
            (self.home / stale).unlink(missing_ok=True)
        words = ["--window-geometry", "0", "0", str(WIDTH), str(HEIGHT), *([Path(site).absolute()] if site else [])]
        with (self.home / "blender.log").open("w") as log:
            blender = subprocess.Popen(
                [program, *words, "--python", Path(__file__).with_name("remote.py")],
                env=self._environment() | {"BLENDER_USER_RESOURCES": str(self.home), "PYTHONUNBUFFERED": "1"},
                cwd=self.home,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._started = [blender, screen.process]
        (self.home / "processes").write_text(f"{blender.pid} {screen.process.pid}")
        self.settle()
        self.move(WIDTH // 3, HEIGHT // 2)
        return self

    def stop(self):
        """Kills Blender, as a crash would, and takes its screen away."""
        record = self.home / "processes"
        if record.exists():
            for process, how in zip(record.read_text().split(), (signal.SIGKILL, signal.SIGTERM), strict=True):
                with suppress(ProcessLookupError):
                    os.kill(int(process), how)
            record.unlink()
        for process in self._started:
            process.communicate()
        self._started = []

    @property
    def log(self):
        """Everything that Blender has printed."""
        return (self.home / "blender.log").read_text(errors="replace")

    def run(self, code, timeout_s=PATIENCE_S):
        """Runs Python in Blender, and returns its last line's value through JSON. Names last between calls.

        `bpy`, `add_on`, `viewport` and `on_screen` are there already: see remote.py.
        """
        (self.home / "request.part").write_text(textwrap.dedent(code), encoding="utf-8")
        (self.home / "request.part").replace(self.home / "request.py")
        path, deadline_s = self.home / "reply.json", time.monotonic() + timeout_s
        while not path.exists():
            assert all(process.poll() is None for process in self._started), f"Blender has ended:\n{self.log[-3000:]}"
            assert time.monotonic() < deadline_s, f"Blender does not answer:\n{self.log[-3000:]}"
            time.sleep(0.01)
        reply = json.loads(path.read_text())
        path.unlink()
        assert "error" not in reply, reply["error"]
        return reply["value"]

    def until(self, code, timeout_s=PATIENCE_S):
        """Runs `code` until its value is true, and returns that."""
        deadline_s = time.monotonic() + timeout_s
        while not (value := self.run(code)):
            assert time.monotonic() < deadline_s, f"Never true: {code}\n{self.log[-3000:]}"
        return value

    def settle(self):
        """Returns once Blender has handled its input and drawn the result: that takes two turns of its loop."""
        for _ in range(3):
            self.run("None")

    def move(self, x, y):
        self._xdotool("mousemove", x, y)

    def click(self, x, y, button="left"):
        self.move(x + 1, y)  # A button takes a click only once the pointer has moved over it.
        self.move(x, y)
        self._xdotool("click", BUTTONS[button])

    def drag(self, start, end, steps=4):
        self.move(*start)
        self._xdotool("mousedown", 1)
        for step in range(1, steps + 1):
            self.move(*(round(a + (b - a) * step / steps) for a, b in zip(start, end, strict=True)))
        self._xdotool("mouseup", 1)

    def scroll(self, notches):
        """Down, or up if negative, where the pointer is."""
        self._xdotool("click", "--repeat", abs(notches), "--delay", 20, 5 if notches > 0 else 4)

    def key(self, *keys):
        """By xdotool's names: "g", "Return", "Escape", "Left", "ctrl+z". They go to what is under the pointer."""
        for key in keys:
            self._xdotool("key", key)

    def type(self, text):
        self._xdotool("type", "--", text)

    def field(self, name):
        """Where the sidebar shows the property of this name, found by running the pointer down it."""
        right, top, bottom = self.run("sidebar_edges()")
        for y in range(top + 30, bottom, 18):
            self.move(right - 75, y)
            if self.run("under_pointer()") == name:
                return right - 75, y
        raise AssertionError(f"The sidebar does not show {name}")

    def screenshot(self, path):
        self.settle()
        subprocess.run(["import", "-window", "root", f"png:{path}"], env=self._environment(), check=True)
        return Path(path)

    def _xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self._environment(), check=True)
        self.settle()

    def _environment(self):
        return environment() | {"DISPLAY": (self.home / "display").read_text(), "WAYLAND_DISPLAY": ""}
