"""Drives a Blender window by hand, on the code in the working tree.

python -m tests.window HOME start [SITE.blend]    (again, to pick up changed code)
python -m tests.window HOME STEP...
python -m tests.window HOME stop

HOME is a folder for that Blender's own use. A step is a call on a `Window`, as in
"click(800, 400)" "key('g')" "run('bpy.context.object.name')" "screenshot('shot.png')".
"""

import os
import shutil
import sys
from importlib.resources import files

from blender_addon.packaging import application, extension
from tests.window.driver import Window


def start(window, site=None):
    program = application.find_program()
    window.home.mkdir(parents=True, exist_ok=True)
    window.stop()
    os.environ["BLENDER_USER_RESOURCES"] = str(window.home)
    add_on = window.home / "extensions/user_default/craneway"
    if not add_on.exists():
        application.install(application.describe(program))
    (libraries,) = window.home.glob("extensions/.local/lib/python*/site-packages")
    copies = {path: add_on / path.name for path in extension.ADD_ON.iterdir() if path.name != extension.MANIFEST}
    for source, copy in (copies | {files(name): libraries / name for name in extension.CORE_PACKAGES}).items():
        if source.is_dir():
            shutil.rmtree(copy, ignore_errors=True)
            shutil.copytree(source, copy)
        else:
            shutil.copy2(source, copy)
    print(window.start(program, site).log)


match sys.argv[1:]:
    case [home, "start", *site]:
        start(Window(home), *site)
    case [home, "stop"]:
        Window(home).stop()
    case [home, *steps] if steps:
        for step in steps:
            if (value := eval(f"window.{step}", {"window": Window(home)})) is not None:
                print(value)
    case _:
        sys.exit(__doc__)
