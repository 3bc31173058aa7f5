"""Rule code in CPU time: rule_code.py RENUNCIO QUICKJS HEARTS UNO JASS [SCALE]

HEARTS, UNO and JASS are Pythons with those games' packages. SCALE multiplies every number of games.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES, LOOPS = ROOT / "examples", ROOT / "benches/loops"


@dataclass
class Run:
    output: str
    cpu_seconds: float
    wall_seconds: float
    peak_mib: float


def run(command: list[str], folder: Path = ROOT) -> Run:
    """The CPU time includes the command's children."""
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        child = subprocess.Popen(command, cwd=folder, stdout=output)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read()
    # The fuzz of poker-ts finds its faults, and exits with 1.
    if child.returncode not in (0, 1) or not text:
        sys.exit(f"{command} ended with {child.returncode}:\n{text}")
    cpu = usage.ru_utime + usage.ru_stime
    return Run(text, cpu, time.perf_counter() - start, usage.ru_maxrss / 1024)


def fuzz(renuncio: str, folder: Path, games: int, *flags: str) -> tuple[int, Run]:
    words = ["fuzz", "--no-search", "--hands", str(games), "--format", "json"]
    done = run([renuncio, *words, *flags], folder)
    return json.loads(done.output)["moves"], done


def bare_script(document: str, games: int, copies: bool = False) -> str:
    values = {}
    for section in document.split("[decision: ")[1:]:
        if found := re.search(r"^value: (.*)$", section, re.MULTILINE):
            values[section.split("]")[0]] = int(found[1]) if found[1].isdigit() else found[1]
    blocks = re.findall(r"^```js rule\n(.*?)^```", document, re.MULTILINE | re.DOTALL)
    loop = (ROOT / "benches/bare-loop.js").read_text()
    given = f"Object.assign(values, {json.dumps(values)});"
    return "\n".join(
        [loop, given, "(() => {", *blocks, "})();", f"play({games}, {json.dumps(copies)})"]
    )


def alone(renuncio: str, quickjs: str, scale: float) -> None:
    spec = EXAMPLES / "hearts/spec"
    games = round(2000 * scale)
    with tempfile.TemporaryDirectory() as name:
        folder, flags = Path(name), ("--spec", str(spec))
        moves, one = fuzz(renuncio, folder, games, *flags, "--jobs", "1")
        _, two = fuzz(renuncio, folder, games, *flags, "--jobs", "2")
        rate = moves / one.cpu_seconds
        print(f"hearts, the document alone\n  fuzz          {rate:9.0f} moves/s")
        for label, copies in (("bare, copying", True), ("bare, in place", False)):
            script = folder / "bare.js"
            script.write_text(bare_script((spec / "rules.md").read_text(), games, copies))
            bare = run([quickjs, str(script)])
            bare_rate = float(bare.output) / bare.cpu_seconds
            print(f"  {label:14}{bare_rate:9.0f} moves/s: fuzz has {rate / bare_rate:.2f} of that")
        print(f"  two jobs      {one.wall_seconds / two.wall_seconds:.2f} times as fast as one")
        print(f"  same report   {one.output == two.output}")
        for count in (round(1000 * scale), round(100_000 * scale)):
            _, done = fuzz(renuncio, folder, count, *flags, "--jobs", "2")
            print(f"  peak memory   {done.peak_mib:.1f} MiB in {count} games")


def microseconds(play: Callable[[int], tuple[int, Run]], games: int) -> float:
    """CPU time for a move, less a short run, so that starting and shrinking do not count."""
    (moves, whole), (fewer, short) = play(games), play(games // 10)
    return 1e6 * (whole.cpu_seconds - short.cpu_seconds) / (moves - fewer)


def followed(renuncio: str, folder: Path, engine: str, loops: dict[str, str], games: int) -> None:
    def own(loop: str, count: int) -> tuple[int, Run]:
        done = run([*shlex.split(loop), str(count)], LOOPS)
        return int(done.output), done

    flags = ("--jobs", "1", "--engine", engine)
    cost = microseconds(lambda n: fuzz(renuncio, folder, n, *flags), games)
    print(f"{folder.name}, the library held to the document\n  fuzz          {cost:9.1f} µs a move")
    for label, loop in loops.items():
        own_cost = microseconds(partial(own, loop), 3 * games)
        print(f"  {label:14}{own_cost:9.1f} µs a move: fuzz takes {cost / own_cost:.1f} times that")


def widening(renuncio: str, engine: str, games: int) -> None:
    def cost(highest: int) -> float:
        flags = ("--jobs", "1", "--engine", engine, "--set", f"bid.highest={highest}")
        return microseconds(lambda n: fuzz(renuncio, LOOPS / "wide", n, *flags), games)

    few, many = cost(200), cost(2000)
    print(
        f"ten times the legal moves\n  fuzz          {many:9.1f} µs a move: {many / few:.1f} times"
    )


def main() -> None:
    renuncio, quickjs, *pythons = map(os.path.abspath, sys.argv[1:6])
    scale = float(sys.argv[6]) if len(sys.argv) > 6 else 1
    os.environ["PYTHONPATH"] = str(ROOT / "packages/python")
    (hearts, uno, jass), games = map(shlex.quote, pythons), round(3000 * scale)
    loops = {"its own loop": f"{hearts} loops.py hearts"}
    followed(renuncio, EXAMPLES / "hearts", f"{hearts} adapter.py", loops, games)
    loops = {"its own loop": f"{uno} loops.py uno", "its bare game": f"{uno} loops.py bare-uno"}
    followed(renuncio, EXAMPLES / "uno", f"{uno} adapter.py", loops, games)
    loops = {"its own loop": f"{jass} loops.py jass", "its bare game": f"{jass} loops.py bare-jass"}
    followed(renuncio, LOOPS / "jass", f"{jass} adapter.py", loops, games)
    loops = {"its own loop": "node holdem.mjs"}
    followed(renuncio, EXAMPLES / "holdem", "node adapter.mjs", loops, 5 * games)
    python = shlex.quote(sys.executable)
    loops = {"its own loop": f"{python} trumps/adapter.py"}
    followed(renuncio, LOOPS / "trumps", f"{python} adapter.py", loops, games)
    widening(renuncio, f"{python} adapter.py", max(10, games // 30))
    alone(renuncio, quickjs, scale)


if __name__ == "__main__":
    main()
