"""Runs a command with the address of a Stripe emulator in SEAHAVEN."""

import os
import subprocess
import sys

from conftest import seahaven_emulator

with seahaven_emulator() as origin:
    sys.exit(subprocess.call(sys.argv[1:], env={**os.environ, "SEAHAVEN": origin}))
