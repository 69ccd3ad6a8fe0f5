//! Grids of weights as people and spreadsheets save them.

use plugdp::{Board, Format, Goal, MapFormat, Weight, region};

use super::{assert_parsed, with_format};

fn make_expected_board() -> Board {
    let weights = [
        ((0, 0), "1.5"),
        ((0, 1), "-2"),
        ((0, 3), "40"),
        ((1, 0), "0"),
        ((1, 1), "0.25"),
        ((1, 2), "7"),
        ((1, 3), "-1"),
    ];
    weights.into_iter().fold(Board::new(2, 4).block((0, 2)), |board, (cell, text)| {
        board.weight(cell, text.parse::<Weight>().unwrap())
    })
}

#[track_caller]
fn assert_error_prefix(text: &str, prefix: &str) {
    let message = Board::parse(text).unwrap_err().in_file("grid.csv").to_string();
    assert!(message.starts_with(prefix), "{message}");
}

#[test]
fn parse_accepts_every_grid_dialect() {
    let variants = [
        "1.5,-2,#,40\n0,0.25,7,-1\n",
        "\u{feff}1,5;-2;;40\r\n0;0,25;7;-1\r\n;;;\r\n;;;\r\n",
        "\"1,5\",\"-2\",\"\",\"40\"\n\"0\",\"0,25\",\"7\",\"-1\"",
        "1.50\t−2\t\t4E+1\t\n\n+0\t.25\t7.0\t-1\t\n",
        "2 4\n 1.5    -2  #  40\n   0  0.25  7  -1\n",
        "Scores for 2024, final\n2x4\n1.5, -2, #, 40\n0, 0.25, 7, -1\n",
        "north,east,south,west\n1.5,-2,,40\n0,0.25,7,-1\n",
        "Scores,,,\n,,,\n1.5,-2,,40\n0,0.25,7,-1\n",
        "# a b c d\n1.5 -2 # 40\n\n0 0.25 7 -1\n",
    ];
    for text in variants {
        assert_eq!(Board::parse(text), Ok(make_expected_board()), "{text:?}");
    }
    let format = MapFormat { blocked: Some("-9".into()), ..MapFormat::default() };
    assert_eq!(format.parse("1.5 -2 -9.0 40\n0 0.25 7 -1"), Ok(make_expected_board()));
}

#[test]
fn parse_errors_report_line_and_column() {
    assert_error_prefix("1,2,3,4\n5, six,7,8\n", "grid.csv:2:4: `six` is not a number");
    assert_error_prefix("1,two,3,4\n5,6,7,8\n", "grid.csv:1:3: `two` is not a number");
    assert_error_prefix("1 2 3 4\n5 6 7\n", "grid.csv:2:6: this row has 3 of 4 fields");
    assert_error_prefix(
        "1\t2\t3\t4\n5\t1,234\t7\t8\n",
        "grid.csv:2:3: `1,234` could have a decimal mark or a thousands",
    );
    assert_error_prefix("1;2;3;1.200\n5;6;7;8\n", "grid.csv:1:7: `1.200` could have");
    assert_error_prefix("NaN,NaN,NaN,NaN\n5,6,7,8\n1,2,3,4\n", "grid.csv:1:1: `NaN` is not a number");
    assert_error_prefix(
        "3 4\n5 6 7 8\n9 9 9 9\n",
        "grid.csv:1:1: this line says 3x4, but the board below is 2x4",
    );
    assert_error_prefix(
        ",0,1,2\n0,5,6,7\n1,9,9,9\n",
        "grid.csv:1:1: the first row and column look like labels",
    );
    assert_error_prefix("1,2,3,4;\n5,6,7,8;\n", "grid.csv:1:1: `1,2,3,4` is not a number");
    assert_error_prefix("NA NA 3 4\n5 6 7 8\n1 2 3 4\n", "grid.csv:1:1: `NA` is not a number");
    assert_error_prefix(
        "#REF!,#DIV/0!,#REF!,#NAME?\n5,6,7,8\n1,2,3,4\n",
        "grid.csv:1:1: `#REF!` is not a number",
    );
    assert_error_prefix(
        "\"\",V1,V2,V3\n1,5,6,7\n2,9,9,9\n",
        "grid.csv:2:1: the first column looks like labels",
    );
    assert_error_prefix(
        "0,1,2,3\n5,6,7,8\n9,9,9,9\n",
        "grid.csv:1:1: this row looks like the columns' labels",
    );
    assert_error_prefix("1,5;2;3;4\n5;1.234;7;8\n", "grid.csv:2:3: `1.234` could have");
}

#[test]
fn ambiguous_grids_require_an_option() {
    assert_error_prefix(
        "1 2 5\n2 3 7\n",
        "grid.csv:1:1: 3 columns of numbers could be a grid of weights or a list of edges",
    );
    let grid = MapFormat { format: Format::Grid, ..MapFormat::default() };
    assert_eq!(grid.parse("3 4\n"), Ok(Board::new(1, 2).weight((0, 0), 3).weight((0, 1), 4)));
    let unblocked = MapFormat { blocked: Some("none".into()), ..MapFormat::default() };
    assert_eq!(unblocked.parse("0 1\n"), Ok(Board::new(1, 2).weight((0, 0), 0).weight((0, 1), 1)));
}

#[test]
fn parse_keeps_rows_that_resemble_headers_or_blank_lines() {
    let blocked_na = MapFormat { blocked: Some("NA".into()), ..MapFormat::default() };
    assert_eq!(
        blocked_na.parse("NA,NA,NA,NA\n5,6,NA,8\n1,2,3,4\n"),
        Board::parse("#,#,#,#\n5,6,#,8\n1,2,3,4\n")
    );
    assert_eq!(Board::parse("1\t2\t3\t4\n\t\t\t\n5\t6\t7\t8\n").unwrap().sides(), [3, 4, 1]);

    let grid = MapFormat { format: Format::Grid, ..MapFormat::default() };
    assert_parsed(&grid, &[("1 2\n3 4\n", "error: --no-header")]);
    assert_eq!(grid.parse("0,1,2,3\n4,5,6,7\n").unwrap().sides(), [2, 4, 1]);
    assert_eq!(grid.parse("2x2\n1 2\n3 4\n").unwrap().sides(), [2, 2, 1]);
}

#[test]
fn parse_rejects_labels_and_mistyped_first_rows() {
    let labels = "error: the first column looks like labels";
    assert_parsed(
        &MapFormat::default(),
        &[
            ("None None 7 8\n3 4 5 1\n6 7 8 1", "error: line 1, column 1: `None` is not a number"),
            ("l0 2O 7 8\n3 4 5 1\n6 7 8 1", "error: line 1, column 1: `l0` is not a number"),
            ("5kg,7kg,,\n3,4,5,1\n6,7,8,1", "error: `5kg` is not a number"),
            ("0\t1\t2\t3\n5\t1\t9\t2\n3\t8\t1\t7", "error: the columns' labels"),
            ("0;1;2;3\n5;1;9;2", "error: the columns' labels"),
            ("\"V1\" \"V2\" \"V3\"\n\"4\" 5 6 7\n\"9\" 9 1 2", labels),
            ("Unnamed: 0,a,b,c\n3,5,6,7\n8,9,1,2", labels),
            (",a,b,c\n3,5,6,7\n8,9,1,2", labels),
            ("0,5,6,7\n1,9,1,2\n2,4,4,4", "error: row numbers"),
            ("linkID nodeID nodeID Length\n7 1 2 40\n9 1 3 55", "3 1-2 1-3"),
            ("pipe,upper,lower,bore\n7,1,2,4\n9,1,3,5\n3,2,3,5\n4,3,4,5\n1,4,1,5", "error: --columns"),
            ("0 5 6 7\n5 0 2 3\n6 2 0 9\n7 3 9 0", "error: the matrix of a graph"),
            ("5 6 7 8\n1 2 3 4\n\n5 6 7 8\n9 9 9 9", "error: line 4, column 1: after a blank line"),
            ("4x4\n5 6 7 8\n1 2 3 4\n\n5 6 7 8\n9 9 9 9", "4x4"),
        ],
    );
    let text = "0,1,2,3\n5,1,9,2\n3,8,1,7";
    for (header, expected) in [(true, "2x4"), (false, "3x4")] {
        assert_parsed(&MapFormat { header: Some(header), ..MapFormat::default() }, &[(text, expected)]);
    }
}

#[test]
fn leading_empty_columns_and_rows_keep_the_coordinates() {
    assert_eq!(Board::parse(",,,,\n,5,1,9,2\n,3,8,1,7"), Board::parse("#,#,#,#,#\n#,5,1,9,2\n#,3,8,1,7"));
}

#[test]
fn a_mask_of_floats_is_a_map() {
    let text = "0.0 1.0 1.0 1.0\n1.0 1.0 1.0 1.0";
    assert_parsed(&MapFormat::default(), &[(text, "error: only 0s and 1s is ambiguous")]);
    let format = MapFormat { blocked: Some("0".into()), ..MapFormat::default() };
    assert_eq!(format.parse(text), Board::parse("#...\n...."));
}

#[test]
fn symbol_options_are_honoured_or_rejected() {
    let required = MapFormat { required: Some("0".into()), ..with_format(Format::Grid) };
    assert_eq!(region(required.parse("0 7 0 2\n9 9 9 9").unwrap()).optimum(Goal::Min), Ok(Some(7.into())));
    let open = MapFormat { open: Some("1".into()), ..with_format(Format::Grid) };
    assert_parsed(&open, &[("1 7 1 2", "error: --open applies to a map")]);
    let symbol = MapFormat { required: Some("o".into()), ..with_format(Format::Grid) };
    assert_parsed(&symbol, &[("1 7 1 2", "error: --required takes the value")]);
}

#[test]
fn a_list_of_blocked_values_is_rejected() {
    let format = MapFormat { blocked: Some("5,6".into()), ..MapFormat::default() };
    assert_parsed(&format, &[("5 6 7 8", "error: --blocked takes one value"), ("5,6;6;7;8", "1x4")]);
}

#[test]
fn errors_suggest_the_adjacency_format_only_where_it_fits() {
    let hint = "error: add --format adjacency";
    let texts = ["1 2 3\n2 3 4\n3 4\n4", "0 1\n1 0 2\n2 1", "0 1 2 3\n1 0 2 3\n2 0 1 3\n3 0 1 2"];
    assert_parsed(&MapFormat::default(), &texts.map(|text| (text, hint)));
    assert!(!Board::parse("1 20 30 40\n5 60 70").unwrap_err().to_string().contains("adjacency"));
}
