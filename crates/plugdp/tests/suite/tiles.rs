//! Named and drawn tiles.

use plugdp::{Board, Cause, Family, Lattice, Parameter, Scope, Tiles, Wrap, tiling};

use crate::case::Case;
use crate::count_with_both_sweeps;
use crate::naive::{NaiveSolution, enumerate_solutions};

#[test]
fn parse_accepts_every_drawing_style() {
    let variants = [
        "\u{feff}\r\nX.X\r\nxxx\r\n\r\n\r\n  **\r\n",
        "# #\n###\n\n##",
        "# . #\n# # #\n\n##\n",
        "1 0 1\n1 1 1\n\n11\n\n##\n",
        "#,,#\n#,#,#\n,,\n#,#,\n",
        "My tiles\n\nThe cup\nU.U\nUUU\n\n...\n.##\n",
    ];
    for text in variants {
        assert_eq!(Tiles::parse(text), Tiles::parse("#.#\n###\n\n##\n"), "{text:?}");
    }
}

#[test]
fn parse_errors_report_line_and_column() {
    let assert_error_prefix = |text: &str, prefix: &str| {
        let message = Tiles::parse(text).unwrap_err().in_file("tiles.txt").to_string();
        assert!(message.starts_with(prefix), "{message}");
    };
    assert_error_prefix("##\n\n..\n..\n", "tiles.txt:3:1: this tile is empty");
    assert_error_prefix("#.\n.#\n", "tiles.txt:2:2: this tile is disconnected");
    assert_error_prefix("##\n#x\n", "tiles.txt:2:2: `x` is a second symbol");
    assert_error_prefix("XO\nXX\n", "tiles.txt:1:2: `O` is a second symbol");
    assert_error_prefix("##,\n##,\n", "tiles.txt:1:2: two cells share one field");
    assert_error_prefix("2\n\n##\n\n###\n", "tiles.txt:1:1: `2` alone could be a label");
    assert_eq!(Tiles::parse(" ##\n##."), Tiles::parse(".##\n##."));
    assert_error_prefix("\n", "tiles.txt: no tile is drawn");
    assert_error_prefix(&"#".repeat(101), "tiles.txt:1:1: too large");
    assert!("domino,hexagon".parse::<Tiles>().unwrap_err().to_string().starts_with("unknown tile `hexagon`"));
}

#[test]
fn count_ignores_duplicate_placements() {
    let make_tiling = |board, names: &str| tiling(board).tiles(names.parse().unwrap());
    assert_eq!(count_with_both_sweeps(make_tiling(Board::new(4, 4), "2x2,2x2,tetromino")), "117");
    assert_eq!(count_with_both_sweeps(make_tiling(Board::new(1, 3).wrap(Wrap::Cols), "1x3")), "1");
    assert_eq!(count_with_both_sweeps(make_tiling(Board::new(4, 4), "domino").fixed()), "1");
    assert_eq!(count_with_both_sweeps(make_tiling(Board::new(4, 4), "1x2,2x1").fixed()), "36");
}

#[test]
fn named_sets_are_the_unions_of_their_shapes() {
    for (set_name, letters) in [("tromino", "il"), ("tetromino", "ILOST"), ("pentomino", "filnptuvwxyz")] {
        let shapes = letters.chars().map(|letter| format!("{letter}-{set_name}").parse().unwrap());
        assert_eq!(Tiles::union(shapes), set_name.parse());
    }
}

#[test]
fn parse_reads_the_layers_of_a_polycube() {
    assert_eq!(Tiles::parse("##\n##\n---\n##\n##\n"), "2x2x2".parse());
    assert_eq!(Tiles::parse("# #\n# .\n---\n# .\n"), "p-tetracube".parse());
    assert_eq!(Tiles::parse("--\n#-\n##\n"), "l-tromino".parse());
    assert!(Tiles::parse("#.\n--\n.#\n").unwrap_err().to_string().contains("disconnected"));
}

#[test]
fn count_rotates_polycubes_without_mirroring_them() {
    let build_packing =
        |side, names: &str| tiling(Board::cuboid(side, side, side)).tiles(names.parse().unwrap());
    // The complement of a screw in a cube of side 2 is a screw of the same handedness.
    assert_eq!(count_with_both_sweeps(build_packing(2, "a-tetracube")), "6");
    assert_eq!(count_with_both_sweeps(build_packing(2, "a-tetracube,b-tetracube")), "12");
    assert_eq!(count_with_both_sweeps(build_packing(2, "1x1x2").fixed()), "1");
    assert_eq!(count_with_both_sweeps(build_packing(3, "1x3")), "21");
    assert_eq!(build_packing(3, "soma").each(Scope::Tile, 1).count(), Ok(11_520_u32.into()));
}

#[test]
fn text_numbers_the_polycubes_in_each_layer() {
    let slabs = tiling(Board::cuboid(2, 2, 2)).tiles("1x2x2".parse().unwrap()).fixed();
    let text = slabs.picture().unwrap().text(&slabs.list(1).unwrap()[0], false);
    assert_eq!(String::from_iter(text.split_whitespace()), "11112222");
}

#[test]
fn tile_counts_match_filtered_brute_force() {
    // The shapes differ in area. The second and third drawings are one shape.
    let drawings = vec!["#", "##", "#\n#", "##\n#."];
    let case = Case { tiles: drawings, ..Case::plain(Family::Tiling, Lattice::Square, (3, 3, 1)) };
    let count_by_area = |solution: &NaiveSolution| {
        [1, 2, 3].map(|area| solution.items.iter().filter(|tile| tile.count_ones() == area).count())
    };
    let tile_counts = Vec::from_iter(enumerate_solutions(&case).iter().map(count_by_area));
    let assert_count = |problem, is_kept: &dyn Fn(&&[usize; 3]) -> bool| {
        assert_eq!(count_with_both_sweeps(problem), tile_counts.iter().filter(is_kept).count().to_string());
    };
    let sets = [Tiles::parse("The Hook:\n.#\n##\n").unwrap(), "1x2,2x1,monomino".parse().unwrap()];
    let problem = || tiling(Board::new(3, 3)).tiles(Tiles::union(sets.clone()).unwrap());
    for limit in 0..4 {
        let are_within_limit = |counts: &&[usize; 3]| counts.iter().all(|&count| count <= limit);
        assert_count(problem().each(Scope::Tile, ..=limit), &are_within_limit);
        assert_count(problem().tile_count("the hook", limit), &|counts| counts[2] == limit);
        assert_count(problem().tile_count("domino", limit..).tile_count("tromino", 1), &|counts| {
            counts[1] >= limit && counts[2] == 1
        });
    }
}

#[test]
fn tile_count_spans_a_long_strip() {
    let strip = tiling(Board::new(1, 301)).tiles("domino,monomino".parse().unwrap());
    assert_eq!(strip.tile_count("monomino", 1).count(), Ok(151_u32.into()));
}

#[test]
fn tile_count_rejects_a_shape_that_is_not_in_the_set() {
    for name in ["2x2", "hook", ""] {
        let error = tiling(Board::new(2, 2)).tile_count(name, 1).count().unwrap_err();
        assert_eq!(error.cause(), Cause::InvalidValue(Parameter::TileCount));
    }
}
