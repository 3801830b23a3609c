"""Finds the Firefox in which the main flows are tested."""

from __future__ import annotations  # check.py reads this module on any Python.

import shutil


def installed_firefox() -> str | None:
    return shutil.which("firefox-esr") or shutil.which("firefox")
