//! Directed edges in every format.

use plugdp::{Format, MapFormat, ParallelEdges};

use super::{assert_parsed, with_format};

const GRAPHML: &str = r#"<graphml><graph edgedefault="directed"><node id="a"/><node id="b"/>
<edge source="a" target="b"/>
<edge source="b" target="a"/></graph></graphml>"#;

#[test]
fn formats_declare_directions() {
    assert_parsed(
        &MapFormat::default(),
        &[
            ("a -> b\nb -> a\n", "2 a>b b>a"),
            ("1 -> 2 5\n2 -> 3 7\n", "3 1>2 2>3"),
            ("s -> 1\n1 -> 2\n2 -> t\n", "4 s>1 1>2 2>t"),
            ("a -> b\nb ->\nb -> c\n", "error: line 2, column 3: this arrow has no target"),
            ("# Directed graph: Wiki\nx y\ny x\n", "2 x>y y>x"),
            ("Source,Target,Type\na,b,Directed", "2 a>b"),
            ("source,target,is_directed\na,b,1", "2 a>b"),
            ("a b {'directed': True}", "2 a>b"),
            ("p sp 2 2\na 1 2 3\na 2 1 4", "2 1>2 2>1"),
            ("p max 2 1\nn 1 s\nn 2 t\na 1 2 3", "error: is a flow problem"),
            ("SECTION Graph\nNodes 2\nArcs 1\nA 2 1 5\nEND\n", "2 2>1"),
            ("graph [ node [ id 1 ] node [ id 2 ] edge [ source 2 target 1 ] directed 1 ]", "2 2>1"),
            (GRAPHML, "2 a>b b>a"),
            // The example of nauty's description of its formats.
            (">>digraph6<<&DI?AO?", "5 0>2 0>4 3>1 3>4"),
        ],
    );
}

#[test]
fn mixed_directions_need_the_option() {
    let texts = [
        "a -> b\nb a\nb -> a\n",
        "source,target,directed\na,b,True\nb,a,False\nb,a,True",
        &GRAPHML.replace("</graph>", r#"<edge source="b" target="a" directed="false"/></graph>"#),
    ];
    let undirected = MapFormat {
        directed: Some(false),
        parallel_edges: Some(ParallelEdges::Merge),
        ..MapFormat::default()
    };
    for text in texts {
        assert_parsed(
            &MapFormat::default(),
            &[(text, "error: this edge is undirected, unlike those before it")],
        );
        assert_parsed(
            &MapFormat { directed: Some(true), ..MapFormat::default() },
            &[(text, "2 a>b b>a b>a")],
        );
        assert_parsed(&undirected, &[(text, "2 a-b")]);
    }
}

#[test]
fn the_option_keeps_opposite_edges_distinct() {
    let with_directions = |format| MapFormat { directed: Some(true), ..with_format(format) };
    assert_parsed(
        &with_directions(Format::Detect),
        &[
            ("a: b\nb: a\n", "2 a>b b>a"),
            ("p edge 2 2\ne 1 2\ne 2 1", "2 1>2 2>1"),
            ("..\n..\n", "error: --directed applies to a graph"),
        ],
    );
    assert_parsed(&with_directions(Format::Graph6), &[("A_", "error: give digraph6")]);
    let merged = MapFormat { parallel_edges: Some(ParallelEdges::Merge), ..with_directions(Format::Edges) };
    assert_parsed(&merged, &[("a b\nb a\na b\n", "2 a>b b>a")]);
}

#[test]
fn a_yed_arrow_must_be_at_the_target() {
    let with_arrows = |arrows: &str| {
        GRAPHML
            .replace("\"/>\n<edge source=\"b\"", &format!("\"><Arrows {arrows}/></edge><edge source=\"b\""))
    };
    assert_parsed(
        &MapFormat::default(),
        &[
            (&with_arrows(r#"source="none" target="standard""#), "2 a>b b>a"),
            (&with_arrows(r#"source="standard" target="none""#), "error: an arrow at its source"),
        ],
    );
}
