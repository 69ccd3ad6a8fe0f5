"""The keywords for reading files."""

import pickle
from decimal import Decimal
from fractions import Fraction

import networkx as nx
import plugdp
import pytest
from plugdp import Board, InputError

ROADS = "id,left,right,km\n1,a,b,4\n2,b,c,1\n3,a,c,7\n"


def test_columns_and_weight_select_from_a_table(tmp_path):
    file = tmp_path / "roads.csv"
    file.write_text(ROADS)
    for options in ({"columns": ("left", "right"), "weight": "km"}, {"columns": (2, 3), "weight": 4}):
        options["header"] = True
        for source in (Board.read(file, **options), Board.parse(ROADS, **options)):
            assert plugdp.cycle(source).optimum(min=True) == 12
        assert plugdp.cycle(file, **options).optimum(min=True) == 12
    assert plugdp.cycle(file, columns=("left", "right"), weight=None).optimum(min=True) == 3
    assert plugdp.reliability("source,target,up\na,b,0.75\n", weight="up").connected == 0.75


def test_header_and_parallel_edges_reach_the_parser():
    assert plugdp.forest("source target\ntarget b\n", header=True).count() == 2
    assert plugdp.forest("source target\ntarget b\n", header=False).count() == 4
    with pytest.raises(InputError, match='parallel_edges="merge"'):
        plugdp.forest("a b\nb a\nb c\nc b\n")
    assert plugdp.forest("a b\nb a\nb c\nc b\n", parallel_edges="merge").count() == 4
    assert plugdp.forest("a b\nb a\nb c\nc b\n", parallel_edges="keep").count() == 9
    with pytest.raises(InputError, match="parallel_edges= applies to a graph"):
        plugdp.forest("..\n..\n", parallel_edges="keep")


def test_vertex_weights_are_a_path_or_a_mapping(tmp_path):
    edges = 'source,target\na,b\nb,"c, d"\n'
    file = tmp_path / "weights.csv"
    file.write_text('vertex,weight\na,2\nb,4\n"c, d",3\n')
    assert plugdp.independent(edges, vertex_weights=file).optimum(max=True) == 5
    weights = {"a": Decimal("0.1"), "b": 0, "c, d": Decimal("0.2")}
    for source in (edges, [("a", "b"), ("b", "c, d")]):
        assert plugdp.independent(source, vertex_weights=weights).optimum(max=True) == Decimal("0.3")
    with pytest.raises(InputError, match="1/3"):
        plugdp.independent(edges, vertex_weights={"a": Fraction(1, 3)})
    with pytest.raises(InputError, match="give a mapping"):
        plugdp.independent([("a", "b")], vertex_weights=file)


def test_gml_labels_are_vertex_names(tmp_path):
    file = tmp_path / "net.gml"
    nx.write_gml(nx.cycle_graph(["Oslo", "Bergen", "Molde"]), file)
    assert plugdp.path(file, start="Oslo", end="Molde").count(by_size=True) == {1: 1, 2: 1}
    assert plugdp.path("source,target\nZ\u00fcrich,Bern\n", start="Zu\u0308rich").count() == 1


def test_tiles_are_read_from_a_file_of_bounded_size(tmp_path):
    file = tmp_path / "tiles.txt"
    file.write_text("##\n")
    assert plugdp.tiling("2x4", tiles=file).count() == 5
    file.write_text("##\n" + "\n" * plugdp._native.MAX_TILE_FILE_BYTES)
    with pytest.raises(plugdp.TooLargeError):
        plugdp.tiling("2x4", tiles=file)


def test_read_all_returns_each_board(tmp_path):
    graphs = tmp_path / "complete.g6"
    graphs.write_bytes(b"".join(nx.to_graph6_bytes(nx.complete_graph(n), header=False) for n in (3, 4, 5)))
    boards = Board.read_all(graphs)
    assert [plugdp.tree(board, cover=True).count() for board in boards] == [3, 16, 125]
    assert pickle.loads(pickle.dumps(plugdp.tree(boards[1], cover=True))).count() == 16
    with pytest.raises(InputError, match="read_all"):
        plugdp.tree(graphs)

    puzzles = tmp_path / "puzzles.txt"
    puzzles.write_text("2x2\nA.\n.A\n2x3\nAB.\n.AB\n")
    first, second = Board.read_all(puzzles)
    assert (plugdp.links(first).count(), plugdp.links(second).count()) == (2, 1)
    with pytest.raises(InputError, match="puzzles.txt:5"):
        plugdp.cycle(second)
