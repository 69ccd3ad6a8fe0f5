"""Counts up to symmetry, and counts of tiles."""

import plugdp
import pytest


def test_count_up_to_symmetry_combines_with_mod_and_by_size():
    assert plugdp.cycle("6x6", cover=True).count(up_to_symmetry=True) == 149
    assert plugdp.cycle("6x6", cover=True).count(up_to_symmetry=True, mod=100) == 49
    assert plugdp.cycle("3x3").count(up_to_symmetry=True, by_size=True) == {4: 1, 6: 1, 8: 2}


def test_count_up_to_symmetry_rejects_a_checkpoint(tmp_path):
    with pytest.raises(plugdp.InputError, match="up_to_symmetry"):
        plugdp.cycle("4x4").count(up_to_symmetry=True, checkpoint=tmp_path / "count.checkpoint")


def test_tiles_mix_names_drawings_and_files(tmp_path):
    file = tmp_path / "tiles.txt"
    file.write_text("hook:\n##\n#.\n")
    tiles = ["monomino", "##", file]
    assert plugdp.tiling("2x2", tiles=tiles).count() == 11
    assert plugdp.tiling("2x2", tiles=tiles, tile_count={"hook": 1}).count() == 4
    assert plugdp.tiling("2x2", tiles=tiles, each={"tile": "..2"}).count() == 10
