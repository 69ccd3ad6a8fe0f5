"""The kinds of problem that `survey.py` times: every family, and a use of each constraint and solver."""

from dataclasses import dataclass

FAMILIES = [
    "cycle",
    "loops",
    "path",
    "links",
    "tiling",
    "matching",
    "independent",
    "tree",
    "forest",
    "connected",
    "region",
]
SHAPE_LATTICES = {"square": "square", "holed": "square", "hex": "hex", "king": "king", "graph": "square"}
ALL_SHAPES = tuple(SHAPE_LATTICES)
COMMON_QUERIES = ("count", "best", "sample", "list", "heat")
ALL_QUERIES = (*COMMON_QUERIES, "mod", "by-size", "plan", "order", "series", "trace")


@dataclass(frozen=True)
class Kind:
    family: str
    options: str = ""
    """Command-line options. `{a}` to `{d}` are random vertices, `{first}` and `{last}` are distant ones,
    `{edge}` is a random edge, and `{half}` and `{double}` are multiples of the vertex count."""
    shapes: tuple[str, ...] = ("square", "graph")
    queries: tuple[str, ...] = COMMON_QUERIES
    """The first determines the size of the large input."""
    min_weight: int = -9


ENDPOINTS = "--start={first} --end={last}"
BOARDS = ("square", "holed")
PRODUCT_QUERIES = ("weighted", "sample", "heat")

KINDS = {
    **{family: Kind(family, "", ALL_SHAPES, ALL_QUERIES) for family in FAMILIES},
    "links": Kind("links", "--pair={a}:{b} --pair={c}:{d}", ALL_SHAPES, ALL_QUERIES),
    "connected": Kind("connected", "", ALL_SHAPES, (*ALL_QUERIES, "reliability")),
    "dominating-sets": Kind("cells", "--each=neighborhood=1.."),
    "degree-limits": Kind("edges", "--each=degree=1..2"),
    "bounded-degree-trees": Kind("tree", "--each=degree=..3"),
    "required-edge": Kind("cycle", "--require-edge={edge}"),
    "face-limits": Kind("loops", "--each=face=..2", BOARDS),
    "induced-paths": Kind("path", f"{ENDPOINTS} --induced"),
    "ordered-visits": Kind("path", f"{ENDPOINTS} --via={{a}} --via={{b}}"),
    "tile-counts": Kind("tiling", "--tiles=l-tromino,monomino --tile-count=monomino=..3", BOARDS),
    "rooted-forests": Kind("forest", "--root={a} --root={b} --root={c}", queries=("count", "sample")),
    "feeders": Kind("forest", "--root={first} --root={last} --component-size=..{half}", ("square",)),
    "districts": Kind("partition", "--components=2 --component-size={half}", ("square",)),
    "loop-counts": Kind("loops", "--components=3"),
    "connected-cells": Kind("edges", "--connect={a} --connect={b}"),
    "weight-bound": Kind("path", f"{ENDPOINTS} --max-weight={{double}}", min_weight=1),
    "colorings": Kind("coloring", "--colors=4", queries=("count", "sample", "list")),
    "fugacity": Kind("independent", "--fugacity=1.5", queries=PRODUCT_QUERIES),
    "products": Kind("cycle", "--weighted", queries=PRODUCT_QUERIES, min_weight=1),
    "turns": Kind("cycle", shapes=BOARDS, queries=("by-turns",)),
    "symmetry": Kind("cycle", shapes=("square",), queries=("symmetry",)),
    "plug-function": Kind("plugs", shapes=BOARDS, queries=("count", "sample", "list", "heat")),
    "shortest-paths": Kind("path", ENDPOINTS, queries=("least",), min_weight=1),
    "short-cycles": Kind("cycle", "--max-size=8", queries=("count", "best", "sample", "list")),
    "spanning-trees": Kind("tree", "--cover", queries=("count", "best", "sample")),
    "first-solutions": Kind("tiling", "--tiles=tetromino,monomino", BOARDS, ("list",)),
}
