"""The benchmark cases, each with the reference that it is compared with."""

from dataclasses import dataclass

from harness import GENERATED_DIRECTORY

PRIME = 4611686018427387847
MOD = f"--mod {PRIME}"
CORNERS = "--start top-left --end bottom-right"
CORNER_ROOTS = "--root 0,0 --root 0,5 --root 4,0 --root 4,5"
REQUIRED_EDGES = "--require-edge 3,4:3,5 --require-edge 6,9:7,9 --require-edge 10,2:10,3"

# References in other programs. Each value is the environment variable that holds the program's path.
GGCOUNT = "GGCOUNT"
GGCOUNT_256 = "GGCOUNT_256"
BASELINE = "BASELINE"
GRAPHILLION = "GRAPHILLION_PYTHON"
TDZDD = "TDZDD"
XCOVER = "XCOVER_PYTHON"

# References that need no other program.
ONE_THREAD = "one thread"
EXACT_COUNT = "exact count"
UNWEIGHTED_COUNT = "unweighted count"
EQUIVALENT_BOARD = "equivalent board"
SQUARING = "matrix squaring"
COLORING_LOOP = "dense coloring loop"
CUSTOM_RULE = "hand-written rule"
RECORDED = "recorded time"
NO_REFERENCE = "none"


@dataclass(frozen=True)
class Case:
    name: str
    arguments: str
    """The command-line arguments of `plugdp`."""
    thread_count: int
    reference: str = NO_REFERENCE
    reference_arguments: str = ""
    recorded_seconds: float = 0
    recorded_answer: str = ""


# Row by row, sorted by an edge's earlier or later cell, from two corners; then Graphillion's own searches.
GRAPHILLION_ORDERS = ["earlier", "later", "mirrored-earlier", "mirrored-later", "greedy", "bfs"]

# A map is not symmetric, so orders from its other sides can be faster.
MAP_ORDERS = [f"{side}-{cell}" for side in ["bottom", "left", "right"] for cell in ["earlier", "later"]]

# GGCount's size counts the faces between the cells, so it is one less than plugdp's.
GGCOUNT_CASES = [
    *(
        Case(f"{name}, modular", f"count {arguments} {MOD}", 1, GGCOUNT, f"-q {ggcount_arguments} %{PRIME}")
        for name, arguments, ggcount_arguments in [
            ("corner paths 17x17", f"path 17x17 {CORNERS}", "16"),
            ("corner paths 18x18", f"path 18x18 {CORNERS}", "17"),
            ("Hamiltonian cycles 18x18", "cycle 18x18 --cover", "-c -h 17"),
        ]
    ),
    *(
        Case(f"{name}, {bits} bits", f"count {arguments} --mod {prime}", 1, GGCOUNT, f"-q {sides} %{prime}")
        for name, arguments, sides in [
            ("corner paths 22x18", f"path 22x18 {CORNERS}", "17 21"),
            ("Hamiltonian cycles 21x18", "cycle 21x18 --cover", "-c -h 17 20"),
        ]
        for bits, prime in [(62, PRIME), (30, 1_000_000_007)]
    ),
    Case("corner paths 18x18", f"count path 18x18 {CORNERS}", 2, GGCOUNT_256, "-q 17"),
    Case("Hamiltonian cycles 12x12", "count cycle 12x12 --cover", 2, GGCOUNT_256, "-q -c -h 11"),
]

BASELINE_CASES = [
    Case(f"{name}, modular", f"count {arguments} {MOD}", 1, BASELINE, baseline_arguments)
    for name, arguments, baseline_arguments in [
        ("domino tilings 24x24", "tiling 24x24 --sweep block", "domino 24 24"),
        ("loop covers 22x22", "loops 22x22 --cover", "loops 22 22"),
        ("matchings 22x22", "matching 22x22", "matching 22 22"),
        ("independent sets 30x30", "independent 30x30", "independent 30 30"),
    ]
]

COLORING_CASES = [
    Case(
        f"3-colorings {side}x{side}, modular, loop over {method}",
        f"count coloring {side}x{side} --colors 3 {MOD}",
        1,
        COLORING_LOOP,
        f"{method} {side} {side}",
    )
    for method, side in [("colors", 16), ("differences", 16), ("differences", 22)]
]

THREAD_CASES = [
    Case(name, f"count {arguments}", 2, ONE_THREAD)
    for name, arguments in [
        ("corner paths 18x18, modular", f"path 18x18 {CORNERS} {MOD}"),
        ("Hamiltonian cycles 20x20, modular", f"cycle 20x20 --cover {MOD}"),
        ("free paths 15x15", "path 15x15"),
        ("loop covers 24x24", "loops 24x24 --cover"),
        ("Hamiltonian cycles, torus 8x8", "cycle 8x8 --cover --wrap both"),
        ("forests 13x13", "forest 13x13"),
        ("forests 13x13, modular", f"forest 13x13 {MOD}"),
        ("connected subgraphs 13x13, modular", f"connected 13x13 {MOD}"),
    ]
] + [Case("reliability 13x13", "reliability 13x13 --p 0.9", 2, ONE_THREAD)]

DIAGONAL_CASES = [
    Case(f"{name}, modular", f"count {arguments} {MOD}", 1)
    for name, arguments in [
        ("matchings 23x23", "matching 23x23"),
        ("domino tilings 26x26", "tiling 26x26 --sweep block"),
        ("matchings, triangular 22x22", "matching 22x22 --lattice triangular"),
    ]
]

GRAPHILLION_CASES = [
    Case(name, arguments, 2, GRAPHILLION)
    for name, arguments in [
        ("corner paths 13x13", f"count path 13x13 {CORNERS}"),
        ("cycles 15x15 with holes", "count cycle boards/holes-15.txt"),
        ("free paths 11x11", "count path 11x11"),
        ("cycles, triangular 11x10", "count cycle 11x10 --lattice triangular"),
        ("cycles, king 12x8", "count cycle 12x8 --lattice king"),
        ("Hamiltonian cycles, knight 18x5", "count cycle 18x5 --cover --lattice knight"),
        ("Hamiltonian cycles, torus 7x7", "count cycle 7x7 --cover --wrap both"),
        ("matchings 17x17", "count matching 17x17"),
        ("spanning trees 10x10", "count tree 10x10 --cover"),
        ("regions 10x10", "count region 10x10"),
        ("links 12x12, 4 pairs", "count links boards/links-12.txt"),
        ("links 13x13, 7 pairs", "count links boards/links-13.txt"),
        ("100 Hamiltonian cycles 14x13", "sample cycle 14x13 --cover -n 100 --seed 1"),
        ("top 5 corner paths 12x12", f"best path boards/weights-12.csv {CORNERS} --max --top 5"),
    ]
]

QUERY_CASES = [
    Case(f"{name} 16x16, {query}", f"{query} {family} {arguments}", 2, EXACT_COUNT, f"count {family} 16x16")
    for name, family in [
        ("corner paths", f"path {CORNERS}"),
        ("cycles", "cycle"),
        ("domino tilings", "tiling --sweep block"),
    ]
    for query, arguments in [
        ("best", "boards/weights-16.csv --max"),
        ("sample", "16x16 -n 100 --seed 1"),
        ("heat", "16x16"),
    ]
]

TILE_CASES = [
    Case(f"{tile} tilings 10x10", f"count tiling 10x10 --tiles {tile}", 2)
    for tile in ["tetromino", "pentomino"]
]

STRIP_CASES = [
    Case(
        "Hamiltonian cycles 10 x 10^9, modular",
        "count cycle 10x1000000000 --cover --mod 1000000007",
        1,
        SQUARING,
        "10 1000000000 1000000007",
    ),
    *(
        Case(f"strip: {name}", arguments, 2)
        for name, arguments in [
            ("Hamiltonian cycles 12 x 10^18, modular", f"count cycle 12x{10**18} --cover {MOD}"),
            ("the same modulo 2^63", f"count cycle 12x{10**18} --cover --mod {2**63}"),
            ("domino tilings 16 x 10^18, modular", f"count tiling 16x{10**18} {MOD}"),
            ("recurrence of Hamiltonian cycles 10xn", "series cycle 10xn --cover --recurrence"),
            ("recurrence of Hamiltonian cycles 11xn", "series cycle 11xn --cover --recurrence"),
            ("40 terms of cycles 16xn", "series cycle 16xn --terms 40"),
            ("cycles 16x40", "count cycle 16x40"),
            *(
                (f"Hamiltonian cycles 10x{length}", f"count cycle 10x{length} --cover")
                for length in [5000, 10000, 20000, 40000]
            ),
        ]
    ),
]

# The recorded time of the fastest public C++ solution of each problem. For hdu1565 that is a row DP.
JUDGE_SECONDS = {
    "hdu4285": 8.3,
    "fzu1977": 4.1,
    "zoj3256": 0.82,
    "zoj3466": 0.28,
    "noi2010-trip": 0.22,
    "hdu2167": 0.09,
    "hdu1964": 0.078,
    "poj3133": 0.077,
    "hdu3377": 0.068,
    "zoj3213": 0.038,
    "ural1519": 0.028,
    "poj1739": 0.021,
    "poj2411": 0.011,
    "hdu1693": 0.008,
    "hdu1565": 23,
}
JUDGE_CASES = [
    Case(
        f"judge {name}",
        f"judge {name} ../crates/plugdp-cli/tests/judge/{name}/max.in",
        thread_count,
        RECORDED,
        recorded_seconds=seconds,
    )
    for name, seconds in JUDGE_SECONDS.items()
    for thread_count in [2, 1]
]

GRAPH_CASES = [
    *(
        Case(f"cycles, {name}", f"count cycle {GENERATED_DIRECTORY}/{name}.edges", 1, reference)
        for reference, names in [
            (GRAPHILLION, ["planar-120", "geometric-60", "cubic-54"]),
            (TDZDD, ["planar-250", "planar-280", "geometric-130", "geometric-180", "cubic-84", "cubic-96"]),
        ]
        for name in names
    ),
    Case("all-terminal reliability 13x12", "reliability 13x12 --p 0.9", 1, GRAPHILLION),
    Case(
        "importance of every edge 13x12",
        "reliability 13x12 --p 0.9 --importance",
        1,
        EXACT_COUNT,
        "reliability 13x12 --p 0.9",
    ),
    *(
        Case(
            f"cycles, shuffled grid {side}x{side}",
            f"count cycle {GENERATED_DIRECTORY}/grid-{side}.edges",
            1,
            EQUIVALENT_BOARD,
            f"count cycle {side}x{side}",
        )
        for side in [15, 17]
    ),
    *(
        Case(f"matchings, {name}, modular", f"count matching {GENERATED_DIRECTORY}/{name}.edges {MOD}", 1)
        for name in ["narrow-50000", "narrow-100000"]
    ),
]

CONSTRAINT_CASES = [
    *(
        Case(name, f"count {arguments}", 1, GRAPHILLION)
        for name, arguments in [
            ("degree limit: spanning trees 14x9", "tree 14x9 --cover --each degree=..3"),
            ("degree limit: edge sets 16x10", "edges 16x10 --each degree=1..2"),
            ("required edges: corner paths 12x12", f"path 12x12 {CORNERS} {REQUIRED_EDGES}"),
            (
                "directed paths: streets 9x9",
                f"path {GENERATED_DIRECTORY}/streets-9.edges --directed --start 0_0 --end 8_8",
            ),
        ]
    ),
    Case("pentomino packings 6x10", "count tiling 6x10 --tiles pentomino --each tile=1", 1, XCOVER, "6 10"),
    Case("dominating sets 15x15", "count cells 15x15 --each neighborhood=1..", 2, CUSTOM_RULE, "15"),
]

COMPONENT_CASES = [
    *(
        Case(f"components: {name}", f"count {arguments}", 2, GRAPHILLION)
        for name, arguments in [
            ("4 feeders of 9 cells on 5x6", f"forest 5x6 {CORNER_ROOTS} --component-size ..9"),
            ("2 feeders of 17 cells on 5x6", "forest 5x6 --root 1,1 --root 3,4 --component-size ..17"),
            ("2 districts of 7x7", "partition 7x7 --components 2 --component-size 24..25"),
            ("3 districts of 6x8", "partition 6x8 --components 3 --component-size 16"),
            ("5 districts of 6x7", "partition 6x7 --components 5 --component-size 8..9"),
            ("7 districts of 7x7", "partition 7x7 --components 7 --component-size 7"),
        ]
    ),
    Case(
        "components: 100 samples of 7 districts of 7x7",
        "sample partition 7x7 --component-size 7 -n 100 --seed 1",
        2,
        EXACT_COUNT,
        "count partition 7x7 --component-size 7",
    ),
    Case("components: 8 districts of 8x8", "count partition 8x8 --component-size 8", 2),
]

WEIGHT_BOUND_CASES = [
    Case(
        f"corner paths {side}x{side}, weight at most {max_weight}",
        f"count path boards/costs-{side}.csv {CORNERS} --max-weight {max_weight}",
        2,
        GRAPHILLION,
    )
    for side, max_weight in [(8, 1800), (9, 1500), (11, 1200), (13, 1100)]
]

FACTOR_CASES = [
    Case(
        f"{name}, weighted, modulo {prime.bit_length()} bits",
        f"count {arguments} {factors} --mod {prime}",
        1,
        UNWEIGHTED_COUNT,
        f"count {arguments} --mod {prime}",
    )
    for name, arguments, factors in [
        ("cycles 16x16", "cycle boards/weights-16.csv", "--weighted"),
        ("corner paths 17x17", f"path 17x17 {CORNERS}", "--fugacity 0.379"),
        ("matchings 22x22", "matching 22x22", "--fugacity 0.5"),
        ("independent sets 30x30", "independent 30x30", "--fugacity 3.8"),
        ("forests 12x12", "forest 12x12", "--component-fugacity 2"),
    ]
    for prime in [1_000_000_007, PRIME]
]

CASES = [
    *GGCOUNT_CASES,
    *BASELINE_CASES,
    *COLORING_CASES,
    *THREAD_CASES,
    *DIAGONAL_CASES,
    *GRAPHILLION_CASES,
    *COMPONENT_CASES,
    *WEIGHT_BOUND_CASES,
    *FACTOR_CASES,
    *QUERY_CASES,
    *TILE_CASES,
    *STRIP_CASES,
    *JUDGE_CASES,
    *GRAPH_CASES,
]
