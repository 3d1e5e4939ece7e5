"""Verdicts on real ladders whose truth is known. The manual has the rates of a larger draw."""

import corpus
from conftest import PROGRAM, long_running


@long_running
def test_right_solvers_pass_and_wrong_ones_do_not(tmp_path):
    faults, chances = corpus.main("make check", 80, str(PROGRAM), str(tmp_path))
    findings = (tmp_path / "findings.txt").read_text()

    def total(counter, *words):
        return sum(count for what, count in counter.items() if all(w in what for w in words))

    assert total(chances, "right", "below") > 30 and total(chances, "wrong", "passes") > 20
    for never in ("right", "below"), ("wrong table",), ("refused",), ("energy_trend",):
        assert total(faults, *never) == 0, findings
    # At the documented rates, each of these bounds fails on under one seed in a thousand.
    assert total(faults, "wrong command") <= 2, findings
    assert total(faults, "right", "auto", "fails the gate") <= 2, findings
    assert total(faults, "right", "typed", "fails the gate") <= 7, findings
    assert total(faults, "references", "over 2 x") <= 3, findings
