"""Performs and records in a studio that is open: python examples/drive_live.py FOLDER_OR_ADDRESS"""

import math
import sys
import time

import marotte

live = marotte.Live(sys.argv[1])
live.record()

for frame in range(60):  # Roll the eyes.
    angle = math.tau * frame / 60
    live.set({"face.look.x": math.sin(angle), "face.look.y": (1 - math.cos(angle)) / 2})
    time.sleep(1 / 60)
live.set({"face.look.x": 0, "face.look.y": 0})

live.fire("face.wink")
live.wait()
live.cue(text="nod 2\nlaugh")
live.wait()
live.pause()
print("The take is on the timeline.")
