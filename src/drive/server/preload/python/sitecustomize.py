"""Python imports this before the server, since its folder leads PYTHONPATH."""

import importlib.machinery
import importlib.util
import os
import sys

import renuncio_clock


def run_hidden_sitecustomize() -> None:
    """Runs the module of this name that the installation has, if any."""
    here = os.path.dirname(__file__)
    elsewhere = [folder for folder in sys.path if folder != here]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", elsewhere)
    if spec and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


renuncio_clock.install()
run_hidden_sitecustomize()
