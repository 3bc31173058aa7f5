"""What each example must show. See examples.sh."""

import csv
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PLANTED = ROOT / "fixtures/planted"
GAMES = int(os.environ.get("GAMES", "300"))
# A game of chess has some 350 moves, so it counts as this many.
WEIGHTS = {"chess": 25}
# Where a fault is planted, a quick run has no search and one number of players, since chance is
# weighed anew for each number. One fault needs five players.
IS_QUICK = "QUICK" in os.environ
ONE_SETTING = {"prizes": ["--set", "table.players=5"]}

# The libraries are pinned, so what they get wrong is pinned too. docs/examples.md explains it.
REAL_FAULTS = {
    "hearts": set(),
    "uno": set(),
    "holdem": {"chips.total", "pot.side", "game.refuses-illegal"},
    "java": set(),
    "yahtzee": {"score.bonus"},
    "chess": set(),
    "prizes": set(),
}
WRAPPERS = {
    "hearts": ["python3", PLANTED / "hearts_faults.py"],
    "uno": ["python3", PLANTED / "uno_faults.py"],
    "holdem": ["node", PLANTED / "holdem_faults.mjs"],
    "yahtzee": ["python3", PLANTED / "yahtzee_faults.py"],
    "chess": ["node", PLANTED / "chess_faults.mjs"],
    "prizes": ["node", PLANTED / "prizes_faults.mjs"],
}
# A pinned log, a change to its text, and the decision that the changed log breaks.
FORGERIES = [
    ("yahtzee", "game.log", "4 2 4 4 5: three-alike", "4 2 4 4 5: roll 1", "roll.again"),
    ("yahtzee", "game.log", "4 5 4 4 2: roll", "6 5 4 4 2: roll", "roll.again"),
    ("yahtzee", "game.log", "4 6 5 2 1: chance", "4 6 5 2 1: three-alike", "card.box"),
    ("chess", "mates.pgn", "1-0", "0-1", "game.record"),
    ("prizes", "match.json", '"type":"pass"', '"type":"bid"', "choose.once"),
]
failures = []
BEGAN = time.monotonic()


def renuncio(example, *arguments):
    """The exit code and the JSON report of a command that is run in the example's folder."""
    venv = os.environ.get(f"{example.upper()}_VENV")
    path = f"{venv}/bin:{os.environ['PATH']}" if venv else os.environ["PATH"]
    patience = [] if arguments[0] == "mutants" else ["--timeout", "30"]
    run = subprocess.run(
        [os.environ["RENUNCIO"], *arguments, *patience, "--format", "json"],
        cwd=ROOT / "examples" / example,
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
    )
    if run.returncode not in (0, 1):
        sys.exit(f"{example}: renuncio {shlex.join(arguments)}\n{run.stderr}")
    return run.returncode, json.loads(run.stdout)


def blamed(example, *arguments):
    code, report = renuncio(example, *arguments)
    parts = report.get("records", [report])
    decisions = {failure["decision"] for part in parts for failure in part.get("failures", [])}
    decisions |= {one["id"] for one in report.get("decisions", []) if one["status"] == "fail"}
    assert code == bool(decisions), f"{example}: exit {code}, with failures of {decisions}"
    return decisions


def engine_with(example, *words):
    return ["--engine", shlex.join([*map(str, WRAPPERS[example]), *words])]


def blamed_with(example, games, *words):
    savings = ["--no-search", *ONE_SETTING.get(example, [])] if IS_QUICK else []
    return blamed(example, "fuzz", "--hands", games, *savings, *engine_with(example, *words))


def expect(what, holds, found):
    seconds = time.monotonic() - BEGAN
    print(f"{seconds:4.0f} s  {'pass' if holds else 'FAIL'}  {what}: {found}", flush=True)
    if not holds:
        failures.append(what)


def hands(example, count):
    return ["--hands", str(max(1, count // WEIGHTS.get(example, 1)))]


def test_example(example):
    # A second Yahtzee is rare, and its rule is untested without one.
    few = GAMES if example == "yahtzee" else 50
    runs = [["check", *hands(example, few)], ["fuzz", *hands(example, GAMES)]]
    # Only the search finds pyhtzee's fault, and one round may miss it. This run ends at the find.
    if example == "yahtzee":
        runs.append(["check", "--seconds", "600"])
    for arguments in runs:
        found, real = blamed(example, *arguments), REAL_FAULTS[example]
        holds = found == real if arguments is runs[-1] else found <= real
        expect(f"{example}, {' '.join(arguments)}", holds, sorted(found))


def test_deals(example, fault=None, field=None):
    """Every deal is searched for. A right one is tested, and a wrong one fails with its field."""
    engine = engine_with(example, fault) if fault else []
    report = renuncio(example, "fuzz", *hands(example, 50), "--thorough", *engine)[1]
    causes = [one["cause"] for one in report["failures"] if "`rule.start`" in one["cause"]]
    tallies = [one["chance"] for one in report["code"]["evidence"].values() if "chance" in one]
    is_tested = all(tally == {"held": True} for tally in tallies)
    holds = any(f"`{field}` is" in cause for cause in causes) if fault else not causes and is_tested
    expect(f"{example}, deals with {fault or 'no fault'}", holds, causes or tallies)


def test_mutants(example):
    """`init --from` copies the document, so it must pass with no engine and no profile."""
    code, _ = renuncio(example, "mutants", "--config", os.devnull, *hands(example, 10))
    expect(f"{example}, mutants", code == 0, f"exit {code}")


def test_options_of_rlcard():
    """With no profile, the audit must find each value that rlcard's profile sets."""
    flags = ["--config", os.devnull, "--engine", "python3 adapter.py", "--hands", "300"]
    decisions = renuncio("uno", "audit", *flags)[1]["engine"]["decisions"]
    found = {f"{one['id']}: {one.get('plays')}" for one in decisions}
    profile = (ROOT / "examples/uno/spec/profiles/rlcard.yaml").read_text()
    holds = len(found) == 7 and all(line in profile for line in found)
    expect("uno, audit --engine", holds, sorted(found))


def test_log(example, name, old, new, decision):
    """The log passes as it is, and fails once it is changed."""
    log = ROOT / "examples" / example / "fixtures" / name
    with tempfile.TemporaryDirectory() as folder:
        forged = Path(folder, name)
        forged.write_text(log.read_text().replace(old, new))
        found = [blamed(example, "replay", str(file)) for file in (log, forged)]
    expect(f"{example}, {name} with {new}", found == [set(), {decision}], found)


def test_deep_table():
    """A million chips must take no more moves to check than a hundred do, give or take."""
    runs = [
        ["fuzz", "--hands", "200", "--no-search", "--set", f"chips.total={n}"] for n in (100, 10**6)
    ]
    few, many = (renuncio("holdem", *run)[1]["moves"] for run in runs)
    expect("holdem, a million chips", 0 < many < 1.5 * few, f"{many} moves against {few}")


def test_without_a_list():
    """With no `ai.enumerate` the document leads, and still finds a move that is wrongly taken."""
    for fault, decisions in (("none", set()), ("keeps-penalty", {"penalty.give"})):
        found = blamed_with("prizes", "50", fault, "no-list")
        expect(f"prizes with no list and {fault}", found == decisions, sorted(found))


def test_planted(fault):
    example = fault["example"]
    found = blamed_with(example, fault["games"], fault["fault"]) - REAL_FAULTS[example]
    holds = bool(found) and found <= set(fault["blamed"].split())
    expect(f"{example} with {fault['fault']}", holds, sorted(found))


def main(names):
    with (PLANTED / "faults.csv").open() as table:
        faults = list(csv.DictReader(table))
    for example in REAL_FAULTS:
        if not names or example in names:
            test_example(example)
            test_deals(example)
            test_mutants(example)
    if not names or "uno" in names:
        test_options_of_rlcard()
        test_deals("uno", "eighth-card", "hands[1]")
        test_deals("uno", "first-skip-ignored", "seat")
    if not names or "holdem" in names:
        test_deep_table()
    if not names or "prizes" in names:
        test_without_a_list()
    for forgery in FORGERIES:
        if not names or forgery[0] in names:
            test_log(*forgery)
    for fault in faults:
        if not names or {fault["example"], fault["fault"]} & set(names):
            test_planted(fault)
    sys.exit(f"{len(failures)} failed" if failures else None)


if __name__ == "__main__":
    main(sys.argv[1:])
