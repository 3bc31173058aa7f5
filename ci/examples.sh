#!/usr/bin/env bash
# Holds published libraries and a Java engine to the documents in examples/, and then plants
# each fault of fixtures/planted/. $GAMES sets how many games each faultless engine plays, and
# arguments such as `hearts` narrow the run. With $QUICK set, as in CI, planted faults are looked
# for in plain games alone. Needs Node, Python and a JDK.
set -euo pipefail
source ci/tools.sh

RENUNCIO=$(realpath "${RENUNCIO:-target/release/renuncio}")
HEARTS_VENV=$(python_project examples/hearts)
UNO_VENV=$(python_project examples/uno)
YAHTZEE_VENV=$(python_project examples/yahtzee)
for example in holdem chess prizes; do node_project "examples/$example" >/dev/null; done
javac -Xlint:all -Werror -d examples/java/classes examples/java/*.java

export RENUNCIO HEARTS_VENV UNO_VENV YAHTZEE_VENV
GITHUB_ACTIONS=false PYTHONPATH=$PWD/packages/python:$PWD/examples python3 ci/examples.py "$@"
