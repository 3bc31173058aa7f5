"""Rare faults that `renuncio check` finds, beside those that fast-check finds in the same CPU time.

Run it through benches/rare.sh, which installs fast-check. For each game and seed, the budget is the
CPU time that `check` and its children take on the right engine. A later find counts for neither.
"""

import argparse
import fnmatch
import hashlib
import json
import resource
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

GAMES = Path(__file__).resolve().parent / "rare"


@dataclass
class Check:
    failed: bool
    cpu_seconds: float
    output: str


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def check(renuncio: Path, game: str, seed: int, fault: str = "") -> Check:
    engine = f"node adapter.mjs {game} {fault}"
    command = [str(renuncio), "check", "--spec", f"{game}.md", "--engine", engine]
    before = children_cpu_seconds()
    done = subprocess.run(
        [*command, "--seed", str(seed)], cwd=GAMES, capture_output=True, text=True
    )
    if done.returncode not in (0, 1):
        sys.exit(f"{command} ended with {done.returncode}:\n{done.stderr}")
    return Check(done.returncode == 1, children_cpu_seconds() - before, done.stdout)


def node(*words: object) -> Any:
    return json.loads(subprocess.check_output(["node", *map(str, words)], cwd=GAMES))


def rival(game: str, seed: int, budget: float, cache: Path | None) -> dict[str, float]:
    """By fault, the CPU second of fast-check's first find, for those that lie within the budget."""
    sources = sorted([*GAMES.glob("*.mjs"), GAMES / f"{game}.md", GAMES / "package.json"])
    version = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]
    key = f"{game} {seed} {version}"
    runs = json.loads(cache.read_text()) if cache and cache.exists() else {}
    if key not in runs or runs[key]["seconds"] < budget:
        # The next budget is never quite the same, so a run that is kept goes on for longer.
        seconds = 1.25 * budget if cache else budget
        runs[key] = {"seconds": seconds, **node("rival.mjs", game, seed, seconds)}
        if cache:
            cache.write_text(json.dumps(runs, indent=1))
    finds = runs[key]["found"].items()
    return {fault: find["cpu"] for fault, find in finds if find["cpu"] <= budget}


def outcome(found: bool, cpu_seconds: float | None) -> str:
    seconds = "" if cpu_seconds is None else f"{cpu_seconds:6.1f} s"
    return f"{'found' if found else 'not found':10}{seconds:8}"


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--renuncio", type=Path, default="target/release/renuncio")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--only", nargs="+", default=["*"], help="globs for GAME/FAULT")
    parser.add_argument("--cache", type=Path, help="a file that keeps fast-check's results")
    return parser.parse_args()


def main() -> None:
    args = arguments()
    renuncio = args.renuncio.resolve()
    totals: Counter[str] = Counter()
    for game, about in node("adapter.mjs").items():
        faults = [
            fault
            for fault in about["faults"]
            if any(fnmatch.fnmatch(f"{game}/{fault}", glob) for glob in args.only)
        ]
        for seed in args.seeds if faults else []:
            right = check(renuncio, game, seed)
            totals.update(right=1, alarms=right.failed)
            alarm = f"FALSE ALARM\n{right.output}" if right.failed else "no alarm"
            print(f"{game}, seed {seed}: {right.cpu_seconds:.1f} s on the right engine, {alarm}")
            theirs = rival(game, seed, right.cpu_seconds, args.cache)
            for fault in faults:
                ours = check(renuncio, game, seed, fault)
                # A failure that the right engine has too says nothing of the fault.
                found = ours.failed and not right.failed and ours.cpu_seconds <= right.cpu_seconds
                totals.update(tries=1, ours=found, theirs=fault in theirs)
                print(
                    f"  {fault:16} renuncio {outcome(found, ours.cpu_seconds)}"
                    f"   fast-check {outcome(fault in theirs, theirs.get(fault))}".rstrip(),
                    flush=True,
                )
    if not totals:
        sys.exit("no fault matches --only")
    ratio = f"{totals['ours'] / totals['theirs']:.2f}" if totals["theirs"] else "undefined"
    print(f"renuncio found {totals['ours']} of {totals['tries']}, fast-check {totals['theirs']}")
    print(f"ratio {ratio}; false alarms in {totals['alarms']} of {totals['right']} right runs")
    sys.exit(totals["alarms"] > 0)


if __name__ == "__main__":
    main()
