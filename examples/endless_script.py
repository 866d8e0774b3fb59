"""A script with no end: python examples/endless_script.py | marotte play SHOW --script -"""

import random
from contextlib import suppress

with suppress(BrokenPipeError):
    while True:
        print(random.choice(["nod 2", "shake", "wink", "laugh"]), flush=True)
        print(f"wait {random.uniform(0.5, 3):.1f}", flush=True)
