"""Runs a small game under each adapter library. A test module names its game as `ENGINE`."""

import json
import os
import shlex
import subprocess
import sys

import pytest
from protocol import ENVIRONMENT, HERE


@pytest.fixture(params=["python", "javascript"])
def command(request):
    program, ending = (sys.executable, "py") if request.param == "python" else ("node", "mjs")
    return [program, HERE / f"{request.module.ENGINE}.{ending}"]


@pytest.fixture
def ask(command):
    def ask(*requests, habits=""):
        lines = [json.dumps({"id": id, **request}) for id, request in enumerate(requests)]
        run = subprocess.run(
            [*command, *habits.split()],
            input="\r\n".join(lines),
            env=ENVIRONMENT,
            capture_output=True,
            text=True,
            timeout=120,
            check=True,
        )
        lines = [line for line in run.stdout.splitlines() if line not in ("", "loading")]
        replies = [json.loads(line) for line in lines]
        assert [reply.pop("id") for reply in replies] == list(range(len(requests)))
        return replies

    return ask


@pytest.fixture
def renuncio(command, tmp_path):
    def renuncio(*words, habits):
        engine = shlex.join([*map(str, command), *habits.split()])
        words = [os.environ["RENUNCIO"], *words, "--format", "json", "--engine", engine]
        run = subprocess.run(words, cwd=tmp_path, env=ENVIRONMENT, capture_output=True)
        return run.returncode, json.loads(run.stdout)

    return renuncio
