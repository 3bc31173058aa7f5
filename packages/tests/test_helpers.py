"""Runs the helpers that show decisions as tests under each runner, with the real binary."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent

RULES = """\
## Twice [decision: sum.right]
```yaml
examples:
  - {ask: {op: double, n: 2}, expect: {twice: 4}}
```
## Thrice [decision: sum.wrong]
```yaml
examples:
  - {ask: {op: double, n: 2}, expect: {twice: "<b> & 'six'"}}
```
## Half [decision: sum.not-offered]
```yaml
examples:
  - {ask: {op: halve, n: 2}, expect: {half: 1}}
```
"""
JAVASCRIPT = """\
import {{ test }} from '{runner}';
import {{ decisionTests }} from 'renuncio/testing';
decisionTests(test, {{ args: {arguments} }});
"""
PYTHON = """\
from pytest_renuncio import decision_tests
test_rules = decision_tests(*{arguments})
"""
# For each runner: its command, its test file, and how it marks a pass, a failure and a skip.
RUNNERS = {
    "pytest": (
        [sys.executable, "-m", "pytest", "-v"],
        "test_rules.py",
        ["[{}] PASSED", "[{}] FAILED", "[{}] SKIPPED"],
    ),
    "node:test": (
        ["node", "--test", "--test-reporter=spec"],
        "rules.test.mjs",
        ["✔ {}", "✖ {}", "﹣ {}"],
    ),
    "vitest": (
        ["node_modules/.bin/vitest", "run", "--reporter=verbose"],
        "rules.test.mjs",
        [
            "✓ rules.test.mjs > {}",
            "\N{MULTIPLICATION SIGN} rules.test.mjs > {}",
            "↓ rules.test.mjs > {}",
        ],
    ),
}


def run(runner, folder, spec):
    command, file, marks = RUNNERS[runner]
    engine = shlex.join(["node", str(HERE / "race.mjs")])
    arguments = ["check", "--spec", spec, "--engine", engine, "--only", "sum.*", "--no-strict"]
    template = PYTHON if runner == "pytest" else JAVASCRIPT
    (folder / file).write_text(template.format(runner=runner, arguments=arguments))
    (folder / "rules.md").write_text(RULES)
    (folder / "node_modules").symlink_to(HERE / "node_modules")
    environment = {**os.environ, "PYTHONPATH": str(HERE.parent / "python"), "NO_COLOR": "1"}
    ran = subprocess.run(
        [*command, file], cwd=folder, env=environment, capture_output=True, encoding="utf-8"
    )
    assert ran.returncode == 1
    return ran.stdout + ran.stderr, marks


@pytest.mark.parametrize("runner", RUNNERS)
def test_each_decision_is_a_test(runner, tmp_path):
    output, marks = run(runner, tmp_path, "rules.md")
    for mark, decision in zip(marks, ["sum.right", "sum.wrong", "sum.not-offered"], strict=True):
        assert mark.format(decision) in output
    assert "rules.md:6" in output
    assert "<b> & 'six'" in output


@pytest.mark.parametrize("runner", RUNNERS)
def test_a_run_that_cannot_start_is_a_failure(runner, tmp_path):
    output, marks = run(runner, tmp_path, "missing.md")
    assert marks[1].format("renuncio") in output
    assert "missing.md" in output
