"""Forecasts, parts and checkpoints."""

import plugdp
import pytest

HAMILTONIAN_CYCLE_COUNT = 56126499620491437281263608  # On 14x14: OEIS A003763.


def test_plan_reports_whether_a_count_fits():
    small = plugdp.matching("12x12").plan()
    large = plugdp.matching("60x60").plan(mod=7)
    assert (small.width, small.basis, small.residue_bits, small.fits) == (12, "close", None, True)
    assert (large.residue_bits, large.fits) == (32, False)
    assert "more than is allowed" in str(large)


def test_plan_names_the_solver():
    assert plugdp.tiling("60x60").plan().solver == "Pfaffian"
    assert plugdp.tiling("4x4").plan().solver is None


def test_combine_accepts_text_and_paths(tmp_path):
    problem = plugdp.cycle("14x14", cover=True)
    parts = [problem.count_part(index, 3, residue_bits=32) for index in (1, 2, 3)]
    (tmp_path / "last.json").write_text(parts[2])
    assert plugdp.combine([parts[1], tmp_path / "last.json", parts[0]]) == HAMILTONIAN_CYCLE_COUNT
    with pytest.raises(plugdp.InputError, match="part 2 of 3 is missing"):
        plugdp.combine(parts[::2])
    assert plugdp.combine(plugdp.cycle("3x3").count_part(1, 1, by_size=True)) == {4: 4, 6: 4, 8: 5}


def test_interrupted_count_saves_its_checkpoint_before_raising(tmp_path, caplog):
    def raise_interrupt(_):
        raise KeyboardInterrupt

    cycles = plugdp.cycle("14x60")
    file = tmp_path / "cycles.checkpoint"
    with pytest.raises(KeyboardInterrupt):
        cycles.count(checkpoint=file, progress=raise_interrupt, threads=1)
    assert cycles.count(checkpoint=file) == cycles.count()
    assert "resuming from" in caplog.text
    with pytest.raises(plugdp.InputError, match="another count"):
        plugdp.cycle("3x3").count(checkpoint=file)
