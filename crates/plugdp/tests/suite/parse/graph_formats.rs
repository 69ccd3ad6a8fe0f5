//! One graph, the square 1-2-4-3 with the diagonal 2-3, in each format that declares its structure.

use plugdp::{Board, Format, Goal, MapFormat, independent, path, tree};

use super::graphs::GRAPHML;
use super::{assert_parsed, describe, with_format};

const EXPECTED: &str = "4 1-2 1-3 2-3 2-4 3-4";

pub const GML: &str = r#"Creator "a [test]"
# a comment
graph
[
  directed 0
  edge [ source 1 target 2 length 4 graphics [ width 9 ] ]
  node [ id 1 label "Malm&#246;" graphics [ x 0 y 0 ] ]
  node [ id 2 label "Twin" ] node [ id 3 label "Twin" ]
  node [ id 4 label "1" ]
  edge [ source 1 target 3 length 1 ] edge [ source 2 target 3 length 1 ]
  edge [ source 2 target 4 length 2 ] edge [ source 3 target 4 length 7 ]
]"#;
pub const PACE: &str = "c a comment\np tw 4 5\n1 2\n1 3\n2 3\n2 4\n3 4\n";
pub const DIMACS: &str =
    "p edge 4 5\nd 2 L2\nx MINLENGTH 1\nv 0 0\nv 1 0\nv 0 1\nv 1 1\ne 1 2\ne 1 3\ne 2 3\ne 2 4\ne 3 4\n";
pub const STP: &str = "33D32945 STP File, STP Format Version 1.0\nSECTION Comment\nName \"test\"\nEND\n\n\
    SECTION Graph\nNodes 4\nEdges 5\nE 1 2 4\nE 1 3 1\nE 2 3 1\nE 2 4 2\nE 3 4 7\nEND\n\n\
    SECTION Terminals\nTerminals 2\nT 1\nT 4\nEND\n\nSECTION Tree Decomposition\ns td 1 4 4\nb 1 1 2 3 4\nEND\n\nEOF\n";
pub const HCP: &str = "NAME : test\nTYPE : HCP\nDIMENSION : 4\nEDGE_DATA_FORMAT : EDGE_LIST\nEDGE_DATA_SECTION\n\
    1 2\n1 3\n2 3\n2 4\n3 4\n-1\nEOF\n";
pub const ADJACENCY: &str = "1: 2, 3\n2: 1, 3, 4\n3: 1, 2, 4\n4: 2, 3\n";

#[test]
fn every_format_is_detected_and_gives_the_same_graph() {
    let hcp_lists = HCP
        .replace("EDGE_LIST", "ADJ_LIST")
        .replace("1 2\n1 3\n2 3\n2 4\n3 4", "1 2 3 -1\n2 1 3 4 -1\n3 4 -1");
    let texts = [GML, PACE, DIMACS, STP, HCP, &hcp_lists, ADJACENCY];
    assert_parsed(&MapFormat::default(), &texts.map(|text| (text, EXPECTED)));
    assert_parsed(&with_format(Format::Adjacency), &[("# NetworkX\n1 2 3\n2 3 4\n3 4\n4\n", EXPECTED)]);
}

#[test]
fn dimacs_merges_mirrored_edges_under_either_count() {
    for count in [2, 4] {
        assert_parsed(
            &MapFormat::default(),
            &[(&format!("p edge 3 {count}\ne 1 2\ne 2 1\ne 2 3\ne 3 2"), "3 1-2 2-3")],
        );
    }
    assert_parsed(&MapFormat::default(), &[("p edge 3 1\ne 1 2\ne 2 3", "error: this line says 1 edges")]);
}

#[test]
fn a_dimacs_vertex_without_a_weight_weighs_one() {
    for letter in ['n', 'v'] {
        let board = Board::parse(&format!("p edge 4 1\n{letter} 2 5\ne 1 2")).unwrap();
        assert_eq!(independent(board).optimum(Goal::Max), Ok(Some(7.into())));
    }
}

#[test]
fn stp_terminals_are_required() {
    assert_eq!(tree(Board::parse(STP).unwrap()).optimum(Goal::Min), Ok(Some(4.into())));
}

#[test]
fn attributes_have_the_same_names_in_every_format() {
    assert_eq!(path(Board::parse(GML).unwrap()).optimum(Goal::Max), Ok(Some(13.into())));
    let graphml = GRAPHML.replace("\"weight\"", "\"Length\"");
    assert_eq!(path(Board::parse(&graphml).unwrap()).optimum(Goal::Max), Ok("2.5".parse().ok()));
    let message =
        path(Board::parse(&GML.replace("length", "value")).unwrap()).optimum(Goal::Max).unwrap_err();
    assert!(message.to_string().contains("the numeric ones are `value`"), "{message}");
}

#[test]
fn a_unique_label_names_its_vertex() {
    let board = Board::parse(GML).unwrap();
    let graph = board.graph().unwrap();
    let find_id =
        |name| graph.vertex(name).map_or_else(|error| error.to_string(), |vertex| graph.name(vertex).into());
    assert_eq!(["Malmo\u{308}", "2", "id:1", "label:1"].map(find_id), ["1", "2", "1", "4"]);
    assert!(find_id("Twin").contains("`id:2` or `id:3`"));
    assert!(find_id("1").contains("`id:1` or `id:4`"));
}

#[test]
fn graph6_and_sparse6_give_a_graph_for_each_line() {
    // The examples in the description of the formats, and a graph whose padding could pass for an edge.
    let format = with_format(Format::Sparse6);
    let boards = Vec::from_iter(format.read_all(b">>sparse6<<:Fa@x^\nDQc\n\n:CoJ\n").unwrap().map(describe));
    assert_eq!(boards, ["7 0-1 0-2 1-2 5-6", "5 0-2 1-3 0-4 3-4", "4 0-2 1-2"]);
}

#[test]
fn malformed_and_truncated_files_are_rejected() {
    assert_parsed(
        &MapFormat::default(),
        &[
            (&GML[..GML.len() - 1], "error: truncated"),
            (&GML.replace("id 3", "id 2"), "error: an earlier node has the id `2`"),
            (&format!("{GML}\n{GML}"), "error: a second graph"),
            (&PACE.replace("3 4\n", ""), "error: line 2, column 8: this line says 5 edges"),
            (&STP.replace("T 4\n", ""), "error: this line says 2 terminals"),
            (&STP.replace("T 4", "TP 4 9"), "error: not supported"),
            (&STP.replace("E 1 2", "A 1 2"), "error: directed"),
            (&HCP.replace("-1\nEOF\n", ""), "error: truncated"),
            (&HCP.replace("EOF", "FIXED_EDGES :\n1 2\n-1"), "error: `FIXED_EDGES` follows the edges"),
            (&format!("{ADJACENCY}\n{ADJACENCY}"), "error: line 6, column 1: a second line for `1`"),
            (&GRAPHML.replace("id=\"a\"", "id=\"a&#155;2J\""), "error: the invisible character U+009B"),
            (&GRAPHML.replace("target=\"c\"", "target=\"&#155;2J\""), "error: no vertex `\\u{9b}2J`"),
        ],
    );
}

#[test]
fn adjacency_lists_take_no_other_text_for_vertices() {
    assert_parsed(&MapFormat::default(), &[("a:b,c\nb:a,c\nc:a,b", "3 a-b a-c b-c")]);
    assert_parsed(
        &with_format(Format::Adjacency),
        &[
            ("a:b c\nb:c", "3 a-b a-c b-c"),
            ("r:1 r:2\nr:2", "2 r:1-r:2"),
            ("0 1\n1 2\n2", "3 0-1 1-2"),
            ("Oslo Bodo\nBodo", "2 Oslo-Bodo"),
            ("Roads\na: b\nb: a", "error: line 1, column 1: this line has no colon"),
            ("my graph\na b\nb", "error: `graph` has no line"),
            ("Roads\n0 1\n1", "error: could be a title"),
            ("a b\nb\nEOF", "error: line 3, column 1"),
            ("a b\nb\n\"EOF\"", "3 a-b"),
            ("a b # note\nb", "error: `#` has no line"),
            ("a: b\nc: none", "error: `none` has no line"),
            ("a: b(3)\nb: a(3)", "error: `b(3)` has no line"),
            ("a -> b\nb -> a", "error: `->` has no line"),
            ("Oslo New York\nNew York", "error: `York` has no line"),
            ("3\n0 1 2\n1 2", "error: could be the size"),
            ("3 4\n0 1 2\n1 2", "error: could be the size"),
            ("0 1\n1 {'weight': 2}\n1 0", "error: multi-line"),
        ],
    );
}

#[test]
fn keep_is_rejected_where_the_format_merges_mirrors() {
    let format = MapFormat { parallel_edges: Some(plugdp::ParallelEdges::Keep), ..MapFormat::default() };
    let error = "error: always merges an edge with its mirror";
    assert_parsed(
        &format,
        &[
            ("p edge 2 2\ne 1 2\ne 2 1", error),
            ("a: b\nb: a", error),
            ("p edge 2 2\ne 1 2\ne 1 2", "2 1-2 1-2"),
        ],
    );
}

#[test]
fn surplus_weight_keys_are_listed_but_not_stored() {
    let format_key = |id| format!("<key id='{id}' attr.name='weight ({id})'><default>1</default></key>");
    let keys = String::from_iter((0..3000).map(format_key));
    let nodes = String::from_iter((0..2000).map(|id| format!("<node id='{id}'/>")));
    let format = MapFormat { memory: Some(40 << 20), ..MapFormat::default() };
    let board = format.parse(&format!("<graphml>{keys}<graph>{nodes}</graph></graphml>")).unwrap();
    assert!(independent(board).optimum(Goal::Max).unwrap_err().to_string().contains("`weight (2)`"));
}

#[test]
fn a_graphml_default_is_read_once() {
    let padding = " ".repeat(1 << 20);
    let nodes = String::from_iter((0..20_000).map(|id| format!("<node id='{id}'/>")));
    let key = format!("<key id='weight'><default>1{padding}</default></key>");
    assert_parsed(
        &MapFormat::default(),
        &[(&format!("<graphml>{key}<graph>{nodes}</graph></graphml>"), "20000")],
    );
}
