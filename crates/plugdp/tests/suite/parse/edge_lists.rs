//! Edge lists: headers, footers, columns, weights and repeated edges.

use plugdp::{
    Argument, Board, Cause, ErrorKind, Format, Goal, MapFormat, ParallelEdges, VertexWeights, connected,
    independent, path,
};

use super::{assert_parsed, with_format};

const AMBIGUOUS_FIRST_LINE: &str = "error: add --header or --no-header";

fn with_weight(name: &str) -> MapFormat {
    MapFormat { weight: Some(name.into()), ..MapFormat::default() }
}

fn with_columns(first: &str, second: &str) -> MapFormat {
    MapFormat { columns: Some([first.into(), second.into()]), ..MapFormat::default() }
}

/// The weight of the heaviest path, or the error.
fn find_max_weight(format: &MapFormat, text: &str) -> String {
    let optimum = format.parse(text).and_then(|board| path(board).optimum(Goal::Max));
    optimum.map_or_else(|error| error.to_string(), |weight| weight.unwrap().to_string())
}

#[test]
fn an_ambiguous_first_line_needs_the_header_option() {
    let cases = [
        (
            "node1 node2\nnode3 node4\nnode4 node5",
            "3 node3-node4 node4-node5",
            "5 node1-node2 node3-node4 node4-node5",
        ),
        ("u v\na b\nb c", "3 a-b b-c", "5 u-v a-b b-c"),
        ("0,1\nOslo,Bergen\nBergen,Bodo", "3 Oslo-Bergen Bergen-Bodo", "5 0-1 Oslo-Bergen Bergen-Bodo"),
        (
            "town,neighbour\nOslo,Bodo\nBodo,Alta",
            "3 Oslo-Bodo Bodo-Alta",
            "5 town-neighbour Oslo-Bodo Bodo-Alta",
        ),
        ("s t\n1 2\n2 3", "3 1-2 2-3", "5 s-t 1-2 2-3"),
        ("0,1,2\n4,5,9\n5,6,9", "3 4-5 5-6", "5 0-1 4-5 5-6"),
        ("5 2\n1 3\n3 4", "5 1-3 3-4", "5 5-2 1-3 3-4"),
        ("Roads\nOslo Bodo\nBodo Alta", "3 Oslo-Bodo Bodo-Alta", "4 Oslo-Bodo Bodo-Alta"),
        ("3\n0 1\n1 2", "3 0-1 1-2", "4 0-1 1-2"),
    ];
    for (text, with_header, without_header) in cases {
        for (header, expected) in
            [(None, AMBIGUOUS_FIRST_LINE), (Some(true), with_header), (Some(false), without_header)]
        {
            assert_parsed(&MapFormat { header, ..with_format(Format::Edges) }, &[(text, expected)]);
        }
    }
    assert_parsed(&with_format(Format::Edges), &[("3 9\n1 2\n2 3", AMBIGUOUS_FIRST_LINE)]);
}

#[test]
fn footers_and_fences_are_not_vertices() {
    assert_parsed(
        &with_format(Format::Edges),
        &[
            ("source,target\na,b\nb,c\nTotal", "error: line 4, column 1: `Total` could be a vertex"),
            (
                "source,target,weight\na,b,1\nb,c,2\nTotal,,3",
                "error: line 4, column 1: an end of this edge is missing",
            ),
            ("1 2\n2 3\nTotal 9", "error: line 3, column 1: this line could be a footer"),
            ("1 2\n2 3\n0 0", "error: line 3, column 1: this line could be a footer"),
            ("1 2\n2 3\n-1", "error: `-1` could be a vertex"),
            ("```\na b\nb c\n```", "error: line 1, column 1"),
            ("source,target\na,b\nsource,target\nb,c", "error: could be a header or an edge"),
            (
                "source,target,note\na,b,x\nsource,target,note\nb,c,y",
                "error: line 3, column 1: this line repeats the header",
            ),
            ("1 - 2\n2 - 3", "error: `-` would be a vertex"),
            ("\"from\" \"to\"\n\"1\" 3 4\n\"2\" 4 5", "error: could number the rows"),
            ("Oslo,Bodo\nBodo,Alta\n\"Tromso\"", "4 Oslo-Bodo Bodo-Alta"),
            ("a b\nb c\nd", "4 a-b b-c"),
            ("Oslo\nBodo\nAlta\nOslo Bodo", "3 Oslo-Bodo"),
        ],
    );
}

#[test]
fn names_are_read_whole() {
    assert_parsed(
        &MapFormat::default(),
        &[
            ("source,target\nPump # 1,b\nb,Pump # 1x", "3 Pump # 1-b b-Pump # 1x"),
            ("Pump # 1\tb\nb\tc", "3 Pump # 1-b b-c"),
            ("source,target,note\na,b,\"x\ny\"\nb,c,", "3 a-b b-c"),
            ("a, \"b, c\"\n\"b, c\" , d", "3 a-b, c b, c-d"),
            ("\"a b\"\t c\nc  \"d \"\"e\"\"\"\nc f", "4 a b-c c-d \"e\" c-f"),
            (
                "Malm\u{f6},Lund\nLund,Ystad\nYstad,Malmo\u{308}",
                "3 Malm\u{f6}-Lund Lund-Ystad Ystad-Malm\u{f6}",
            ),
            ("(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}", "3 (0, 0)-(0, 1) (0, 1)-(1, 1)"),
            ("(0, 0),(0, 1),{'a': 1, 'b': 2}\n(0, 1),(1, 1),{}", "3 (0, 0)-(0, 1) (0, 1)-(1, 1)"),
            ("a,b\nb,c\nc,a # main road", "error: `a` and `a # main road` would be two vertices"),
            ("New York,Boston\nBoston,New\u{a0}York", "error: would be two vertices"),
        ],
    );
}

#[test]
fn endpoint_columns_are_found_by_name_or_number() {
    let table = "id,upper,lower,cost\n7,1,2,40\n9,2,3,55";
    assert_parsed(&with_format(Format::Edges), &[(table, "error: --columns")]);
    assert_parsed(
        &with_columns("Upper", "lower"),
        &[(table, "3 1-2 2-3"), ("a,b\n1,2", "error: --columns names `Upper`")],
    );
    assert_parsed(&with_columns("3", "2"), &[(table, "3 2-1 3-2"), ("7 1 2 40\n9 2 3 55", "3 2-1 3-2")]);
    assert_parsed(&with_columns("2", "2"), &[(table, "error: twice")]);
    assert_parsed(
        &MapFormat::default(),
        &[
            ("linkID\tsiteID\tsiteID\tDist(km)\n1\t1\t2\t40\n2\t2\t3\t55", "3 1-2 2-3"),
            ("target,weight\nBergen,1.5\nMo i Rana,2\nOslo,4\nBodo,3\nBergen,1200\n", "error: only one end"),
            ("line,from_bus,to_bus\n1,5,6\n2,6,7", "3 5-6 6-7"),
            ("source,target,source_port,target_port\na,b,1,2", "2 a-b"),
            ("from_lat,to_lat,from_lon,to_lon\n1,2,3,4", "error: --columns"),
        ],
    );
}

#[test]
fn only_recognised_or_requested_columns_are_weights() {
    let default = MapFormat::default();
    for name in ["edge_id", "failure_probability", "probability"] {
        let text = format!("source,target,{name}\na,b,0.5\nb,c,0.25");
        assert!(find_max_weight(&default, &text).contains(&format!("the numeric ones are `{name}`")));
        assert_eq!(find_max_weight(&with_weight(name), &text), "0.75");
        assert_eq!(find_max_weight(&with_weight("none"), &text), "2");
        assert_eq!(path(default.parse(&text).unwrap()).count(), Ok(3_u8.into()));
    }
    let two_costs = "source,target,cost,length\na,b,1,10\nb,c,2,20";
    assert!(find_max_weight(&default, two_costs).contains("`cost`, `length`"));
    assert_eq!(find_max_weight(&with_weight("4"), two_costs), "30");
    assert!(find_max_weight(&with_weight("time"), two_costs).contains("use `cost`, `length`, `none`"));
    assert_eq!(find_max_weight(&default, "a b {'length': 3}\nb c {'length': Decimal('0.5')}"), "3.5");
    assert!(
        find_max_weight(&default, "a b {'weight': Fraction(1, 2)}")
            .contains("`Fraction(1, 2)` is not a number")
    );
}

#[test]
fn reliability_reads_only_probabilities() {
    let compute =
        |text: &str| connected(Board::parse(text)?).reliability(None).map(|result| result.connected);
    assert_eq!(compute("source,target,length,p\na,b,0.1,0.5\nb,c,0.1,0.5"), Ok(0.25));
    assert_eq!(compute("source,target,weight\na,b,0.5"), Ok(0.5));
    for name in ["length", "failure_probability"] {
        let message = compute(&format!("source,target,{name}\na,b,0.1")).unwrap_err().to_string();
        assert!(message.contains(&format!("`{name}`")), "{message}");
    }
    assert_eq!(compute("p edge 3 2\ne 1 2 0.5\ne 2 3 0.5\nt 1 2"), Ok(0.5));
    for text in ["p edge 2 1\nn 2 0.5\ne 1 2 0.9", "0.5 0.9 0.9 0.9"] {
        let error = connected(Board::parse(text).unwrap()).reliability("0.9".parse().ok()).unwrap_err();
        assert!(error.to_string().contains("all are required"), "{text}");
    }
}

#[test]
fn edges_listed_from_both_ends_need_the_parallel_edges_option() {
    let text = "a b 1\nb c 2\nb a 1.0\nc b 2\nb c 2";
    assert_parsed(
        &MapFormat::default(),
        &[(text, "error: --parallel-edges merge"), ("a b\nb a\nb c", "3 a-b b-a b-c")],
    );
    let with_option = |option| MapFormat { parallel_edges: Some(option), ..MapFormat::default() };
    assert_parsed(&with_option(ParallelEdges::Keep), &[(text, "3 a-b b-c b-a c-b b-c")]);
    let merge = with_option(ParallelEdges::Merge);
    assert_parsed(
        &merge,
        &[(text, "3 a-b b-c"), ("a b 1\nb a 2", "error: line 2, column 5: the edge between")],
    );
    assert_eq!(find_max_weight(&merge, "a b 1\nb a 1\nb c 5"), "6");
}

#[test]
fn vertex_weights_come_from_a_second_table() {
    let find_optimum = |table: &str| {
        let vertex_weights = Some(VertexWeights::read(table.as_bytes()).unwrap().in_file("loads.csv"));
        let board = MapFormat { vertex_weights, ..MapFormat::default() }.parse("a b\nb c");
        let optimum = board.and_then(|board| independent(board).optimum(Goal::Max));
        optimum.map_or_else(|error| error.in_file("graph").to_string(), |weight| weight.unwrap().to_string())
    };
    assert_eq!(find_optimum("Loads\nvertex;load\nc;1,5\na;2\nb;3\n"), "3.5");
    assert!(find_optimum("a,l0\nb,3\nc,1").starts_with("loads.csv:1:3: `l0` is not a number"));
    assert!(find_optimum("a,1\nb,3").starts_with("loads.csv: the vertex `c` has no row"));
    assert!(find_optimum("a,1\nz,3").starts_with("loads.csv:2:1: the graph has no vertex `z`"));
    assert!(find_optimum("a,1\na,3").starts_with("loads.csv:2:1: a second row"));
}

#[test]
fn inapplicable_options_are_rejected() {
    let default = MapFormat::default;
    let dimacs = "p edge 2 1\ne 1 2";
    let cases = [
        (MapFormat { blocked: Some("x".into()), ..default() }, dimacs, "--blocked"),
        (MapFormat { header: Some(true), ..default() }, dimacs, "--header"),
        (with_columns("1", "2"), dimacs, "--columns"),
        (with_weight("cost"), dimacs, "--weight"),
        (with_weight("cost"), "..\n..", "--weight"),
        (MapFormat { parallel_edges: Some(ParallelEdges::Keep), ..default() }, "..\n..", "--parallel-edges"),
        (
            MapFormat { vertex_weights: VertexWeights::read(b"").ok(), ..default() },
            "1 2 3 4",
            "--vertex-weights",
        ),
        (with_format(Format::Grid), "4x4", "--format"),
    ];
    for (format, text, option) in cases {
        let error = format.parse_size(text).and_then(|_| format.parse(text)).unwrap_err();
        assert!(error.format_with(Argument::to_flag).starts_with(&format!("{option} applies to")), "{error}");
        assert_eq!(error.cause(), Cause::InapplicableOption(error.arguments().next().unwrap().parameter));
    }
}

#[test]
fn parsing_respects_the_memory_limit() {
    let edges = String::from_iter((0..200_000).map(|index| format!("{index} {}\n", index + 1)));
    let grid = "1 2 3 4 5 6 7 8\n".repeat(20_000);
    for (format, text) in
        [(Format::Edges, &*edges), (Format::Grid, &*grid), (Format::Dimacs, "p edge 1000000 0")]
    {
        let parse_within =
            |limit: u64| MapFormat { memory: Some(limit << 20), ..with_format(format) }.parse(text);
        assert_eq!(
            parse_within(12).map_err(|error| error.kind()).err(),
            Some(ErrorKind::TooLarge),
            "{format:?}"
        );
        assert!(parse_within(200).is_ok(), "{format:?}");
    }
}

#[test]
fn a_wide_record_counts_against_the_memory_limit() {
    let format = MapFormat { memory: Some(12 << 20), ..with_format(Format::Edges) };
    assert_eq!(format.parse(&"a ".repeat(500_000)).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn a_commented_header_names_the_columns() {
    let default = MapFormat::default();
    let text = "# Roads\n# source,target,lanes\na,b,7\nb,c,8";
    assert!(find_max_weight(&default, text).contains("the numeric ones are `lanes`"));
    assert_eq!(find_max_weight(&MapFormat { header: Some(false), ..MapFormat::default() }, text), "15");
    assert_eq!(find_max_weight(&default, "# u v w\na b 7\nb c 8"), "15");
    assert_parsed(
        &default,
        &[
            ("#id,source,target\n7,1,2\n8,2,3", "3 1-2 2-3"),
            ("# source to target\na b 7", "2 a-b"),
            ("# u v\na b\nb c", "3 a-b b-c"),
        ],
    );
}

#[test]
fn default_pandas_labels_are_not_data() {
    let table = ",0,1\n0,0,2\n1,2,1";
    assert_parsed(&with_format(Format::Edges), &[(table, "error: --columns")]);
    assert_parsed(&with_columns("2", "3"), &[(table, "3 0-2 2-1")]);
    let vertex_weights = VertexWeights::read(b",0\na,4\nb,3").ok();
    assert_parsed(&MapFormat { vertex_weights, ..MapFormat::default() }, &[("a b", "2 a-b")]);
}

#[test]
fn python_syntax_is_not_part_of_a_name() {
    assert_parsed(
        &with_format(Format::Edges),
        &[
            ("0 2\n1 {}\n2 {}\n1 1\n2 {}\n2 0", "error: line 2, column 3: a dictionary"),
            ("[1,2]\n[2,3]\n[1,3]", "error: `[1` would be a vertex"),
            ("'a',b\nb,c\nc,a", "error: would be two vertices"),
        ],
    );
}

#[test]
fn ambiguity_errors_have_a_cause_and_typed_options() {
    let error = Board::parse("1 2 5\n2 3 7\n").unwrap_err();
    assert_eq!(error.cause(), Cause::AmbiguousInput);
    assert!(error.to_string().ends_with(r#"add `format = "grid"` or `format = "edges"`"#), "{error}");
}

#[test]
fn a_directed_column_may_be_false() {
    assert_parsed(
        &MapFormat::default(),
        &[
            ("source,target,directed\na,b,False\nb,c,TRUE", "error: line 3, column 1: this edge is directed"),
            ("source,target,directed\na,b,false\nb,c,0\nc,d,", "4 a-b b-c c-d"),
        ],
    );
}

#[test]
fn missing_values_and_padded_numbers_are_names_only_in_quotes() {
    assert_parsed(
        &with_format(Format::Edges),
        &[
            ("source,target\nEU,AS\nEU,NA", "error: line 3, column 4: `NA` could be a missing value"),
            ("1 2\nNaN 2", "error: `NaN` could be a missing value"),
            ("a b\nb None", "error: `None` could be a missing value"),
            ("source,target\nEU,\"NA\"\nNa,EU", "3 EU-NA Na-EU"),
            ("1 2\n2 01", "error: `1` and `01` would be two vertices"),
            ("001 2\n2 01", "error: `01` and `001` would be two vertices"),
            ("1 2\n2 \"01\"", "3 1-2 2-01"),
            ("01 02\n02 10", "3 01-02 02-10"),
        ],
    );
}

#[test]
fn the_edge_after_a_declared_first_edge_is_no_footer() {
    let format = MapFormat { header: Some(false), ..with_format(Format::Edges) };
    assert_parsed(
        &format,
        &[("source target\na b\n", "4 source-target a-b"), ("1 2\nTotal 9", "error: footer")],
    );
}

#[test]
fn batched_lookups_keep_the_order_of_vertices_and_weights() {
    for prefix in ["", "v", "a-name-longer-than-a-key-"] {
        let mut text = String::from("source,target,weight\r\n");
        let mut graph = plugdp::Graph::default();
        for index in 0..3000 {
            let [a, b] = [index * 37 % 1009, index * index % 997].map(|number| format!("{prefix}{number}"));
            // Padding selects the general record reader.
            let padding = if index % 7 == 0 { " " } else { "" };
            text += &format!("{a},{padding}{b},{index}\r\n");
            graph.add_edge(&a, &b);
        }
        let expected = super::describe(Ok(graph.into()));
        assert_parsed(&MapFormat::default(), &[(&text, &expected)]);
    }
    let edges = String::from_iter((1..=600).map(|index| format!("v{index} v{} {index}\n", index + 1)));
    assert_eq!(find_max_weight(&MapFormat::default(), &edges), "180300");
}
