//! Maps as people save and type them.

use plugdp::{Argument, Board, Lattice, MapFormat};

use super::{assert_parsed, describe};
use crate::parse_board;

const CANONICAL_MAP: &str = "S..#\n.o..\n#..E\n";

#[track_caller]
fn assert_error_prefix(text: &str, prefix: &str) {
    let message = Board::parse(text).unwrap_err().in_file("map.txt").to_string();
    assert!(message.starts_with(prefix), "{message}");
}

fn with_blocked(symbols: &str) -> MapFormat {
    MapFormat { blocked: Some(symbols.into()), ..MapFormat::default() }
}

#[test]
fn parse_accepts_every_map_dialect() {
    let variants = [
        "S..#\r\n.o..\r\n#..E",
        "S..#\r.o..\r#..E\r",
        "\u{feff}s..#\n.O..\n#..t\n",
        "\n  S..#  \n\n  .o..\n  #..E\n\n\n",
        "S . . #\n. o . .\n# . . E\n",
        "S\t.\t.\t#\n.\to\t.\t.\n#\t.\t.\tE\n",
        ";S;.;.;#;\n;.;o;.;.;\n;#;.;.;E;\n;;;;;\n",
        "\"S\",\".\",\".\",\"#\"\n.,o,.,.\n#, ., ., E\n",
        "3 4\nS..#\n.o..\n#..E\n",
        "sep=;\nS;.;.;#\n.;o;.;.\n#;.;.;E\n",
        "S..#\u{2028}.o..\u{b}\u{feff}#..E\u{85}",
        "4x3\nS..#\n.o..\n#..E\n",
        "My garden, by the shed\n3,4\nS..#\n.o..\n#..E\n",
    ];
    for text in variants {
        assert_eq!(Board::parse(text), Ok(parse_board(CANONICAL_MAP)), "{text:?}");
    }
    let utf16: Vec<u8> =
        format!("\u{feff}{CANONICAL_MAP}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(MapFormat::default().read(&utf16), Ok(parse_board(CANONICAL_MAP)));
    assert!(MapFormat::default().read(&utf16[2..]).unwrap_err().to_string().contains("UTF-8"));
    let latin = MapFormat::default().read(b"a b\nb Bod\xf8\n").unwrap_err().to_string();
    assert!(latin.starts_with("line 2, column 6: this is not UTF-8"), "{latin}");
}

#[test]
fn parse_errors_report_line_and_column() {
    assert_error_prefix("...\n..\n...\n", "map.txt:2:3: this row has 2 cells");
    assert_error_prefix("...\n\n. . . .\n", "map.txt:3:7: this row has 4 cells");
    assert_error_prefix("...\n.x.\n", "map.txt:2:2: unknown cell `x`; use `.` for open, `#` for blocked");
    assert_error_prefix("..x\n....\n", "map.txt:1:3: unknown cell `x`");
    assert_error_prefix("XX...\n....\n....\n", "map.txt:1:1: unknown cell `X`");
    assert_error_prefix("SE#XX\n....\n", "map.txt:1:4: unknown cell `X`");
    assert_error_prefix("S..\n..S\n", "map.txt:2:3: a second start, after the one on line 1");
    assert_error_prefix("E.T\n", "map.txt:1:3: a second end");
    assert_error_prefix("3 3\n...\n...\n", "map.txt:1:1: this line says 3x3, but the board below is 2x3");
    assert_error_prefix(".,,.\n,.,.\n", "map.txt:1:4: an empty field");
    assert_error_prefix(".,.,\n,.,.\n", "map.txt:2:2: an empty field");
    assert_error_prefix("Plan\n....\n....\n", "map.txt:1:1: this line has words");
    assert_error_prefix(" \n\n", "map.txt: the map is empty");
}

#[test]
fn binary_maps_require_the_blocked_option() {
    assert_error_prefix("0 1\n0 0\n", "map.txt:1:1: a map of only 0s and 1s is ambiguous");
    assert_eq!(with_blocked("1").parse("2 3\n0 1 0\n0 0 0\n"), Ok(parse_board(".#.\n...")));
    assert_eq!(with_blocked("0").parse("1 1\n0 1\n"), Ok(parse_board("..\n#.")));
    assert_eq!(with_blocked("0").parse("2 2\n1 1\n0 1\n"), Ok(parse_board("..\n#.")));
    assert_eq!(with_blocked("none").parse("10\n01\n"), Ok(parse_board("..\n..")));
}

#[test]
fn custom_symbols_override_the_defaults() {
    assert_eq!(with_blocked("Xo").parse("x.o\n"), Ok(parse_board("#.#")));
    assert!(with_blocked("*").parse(".#\n").is_err());
    let conflicting = MapFormat { open: Some("*".into()), ..with_blocked("*") };
    assert!(conflicting.parse("*").unwrap_err().to_string().contains("two meanings"));
}

#[test]
fn a_triangle_may_stop_each_row_at_the_diagonal() {
    let format = MapFormat { lattice: Lattice::Triangle, ..MapFormat::default() };
    assert_eq!(format.parse("  .\n . #\n. . .\n"), format.parse("...\n.#.\n...\n"));
}

#[test]
fn for_links_every_letter_and_number_is_a_terminal() {
    let format = MapFormat { terminals: true, ..MapFormat::default() };
    let list_links = |format: &MapFormat, text| plugdp::links(format.parse(text).unwrap()).list(9).unwrap();
    let expected = list_links(&format, "A.B\nA#B\nC.C\n");
    assert_eq!(expected.len(), 1);
    for text in
        ["o.S\no#S\nO.O\n", "3 3\n10 .. 1\n10 ## 1\n 2 .. 2\n", "Level one\nred,.,blue\nred,#,blue\n7,.,7\n"]
    {
        assert_eq!(list_links(&format, text), expected, "{text:?}");
    }
    assert_eq!(
        list_links(&MapFormat { open: Some("0".into()), ..format.clone() }, "102\n1#2\n303"),
        expected
    );
    // A first row of two numbers is a size only if they are not terminals.
    assert_eq!(list_links(&format, "1 2\n1 2\n"), list_links(&format, "AB\nAB"));
    assert_eq!(list_links(&format, "3 2\nA A\n. .\n. .\n"), list_links(&format, "AA\n..\n.."));
    assert!(format.parse("2 2\nA A\n. .\n").unwrap_err().to_string().contains("could be the size"));

    let message = |text| format.parse(text).unwrap_err().format_with(Argument::to_flag);
    assert!(message("RGBY\nRGBY\nA.A").starts_with("line 3, column 4: this row has 3 cells"));
    assert!(message("A.b\nA.B").starts_with("line 1, column 3: terminal `b` appears once"));
    assert!(message("A.A\n.A.").starts_with("line 2, column 2: `A` appears 3 times"));
    assert!(message("100\n001").ends_with("add --open 0; for weights, add --format grid"));

    let weighted = plugdp::links(format.parse("1,-5,2,1\n1,1,1,1\n").unwrap()).pair((0, 0), (0, 3));
    assert_eq!(weighted.optimum(plugdp::Goal::Max), Ok(Some(7.into())));
}

#[test]
fn separate_maps_are_never_joined() {
    assert_parsed(
        &MapFormat::default(),
        &[
            ("...\n...\n\n..#\n...", "error: line 4, column 1: after a blank line"),
            ("4x3\n...\n...\n\n..#\n...", "4x3"),
            ("...\n\n...\n\n..#", "3x3"),
            ("2 3\n...\n...\n2 3\n..#\n...", "error: line 4, column 1: this is the second of 2"),
        ],
    );
}

#[test]
fn read_all_splits_at_size_lines() {
    let format = MapFormat { terminals: true, ..MapFormat::default() };
    let describe_all = |text: &str| Vec::from_iter(format.read_all(text.as_bytes()).unwrap().map(describe));
    assert_eq!(
        describe_all("# two puzzles\n\n3 2\nA.A\nB.B\n\n# the second\n1 4\nA..A\n0 0\n"),
        ["2x3", "1x4"]
    );
    assert_eq!(describe_all("2 2\nAA\n..\n2 2\nB B\n. .\n"), ["2x2", "2x2"]);
    assert_eq!(describe_all("2\n1 4\nA..A\n2 3\nA.A\n...\n"), ["1x4", "2x3"]);
    assert_eq!(describe_all("1\n2 3\nA.A\n...\n"), ["2x3"]);
    assert_parsed(&format, &[("3\n1 4\nA..A\n1 3\nA.A", "error: says 3 boards, but the file has 2")]);
    assert_eq!(describe_all("2\nAA\n..\n3\n10 .. 10\n.. .. ..\n1 . 1\n"), ["2x2", "3x3"]);
    assert!(
        describe_all("2 3\nA.A\n...\n2 3\nA.A\n..B")[1].starts_with("error: line 6, column 3: terminal `B`")
    );
}

#[test]
fn punctuation_marks_are_terminals() {
    let format = MapFormat { terminals: true, ..MapFormat::default() };
    let count_links = |format: &MapFormat, text| plugdp::links(format.parse(text).unwrap()).count().unwrap();
    let expected = count_links(&format, "A..A\nB..B\n....\nC..C");
    for text in ["@..@\n%..%\n....\n~..~", ",..,\n;..;\n....\n\"..\"", "a..a\n!..!\n....\n*..*"] {
        assert_eq!(count_links(&format, text), expected, "{text:?}");
    }
    let with_hash = "#..#\n%..%\n....\nC..C";
    assert_parsed(&format, &[(with_hash, "error: --blocked none"), ("A..A\n*..*", "error: --blocked '*'")]);
    assert_eq!(
        count_links(&MapFormat { blocked: Some("none".into()), ..format.clone() }, with_hash),
        expected
    );
    assert_parsed(&format, &[("a b\nb c\nc a", "error: --format map or --format edges")]);
}

#[test]
fn other_formats_are_not_called_maps() {
    let texts = [
        "{\"nodes\": [1, 2],\n \"links\": []}",
        "digraph G {\n a -> b\n}",
        "<?xml version=\"1.0\"?>\n<network>\n <link from=\"a\" to=\"b\"/>\n</network>",
        "LEDA.GRAPH\nstring\nint\n-2",
        "s td 2 2 3\nb 1 1 2\nb 2 2 3\n1 2",
        "p cnf 2 1\n1 -2 0",
        "NAME: a\nTYPE: TSP\nDIMENSION: 2\nNODE_COORD_SECTION\n1 0 0\n2 0 1",
        "a,b,1,2\nb,c,3,4\nc,d,5,6",
        "Oslo,Bodo,road,paved\nBodo,Alta,rail,paved\nAlta,Oslo,road,mixed",
        ",Oslo,Bodo,Alta\nOslo,0,1,1\nBodo,1,0,1\nAlta,1,1,0",
        "IheA@GUAo\nIheA@GUAo\nIheA@GUAo",
        "Dear reader, this file holds nothing but prose.\nIt has two sentences in it.",
    ];
    for text in texts {
        let message = Board::parse(text).expect_err(text).to_string();
        assert!(
            !message.replace("one of map", "").contains("map") && !message.contains("cell"),
            "{text:?}: {message}"
        );
    }
}
