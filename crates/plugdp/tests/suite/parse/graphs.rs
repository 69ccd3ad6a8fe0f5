//! Parsing and rendering of graphs.

use plugdp::{Board, Format, Goal, Graph, cycle, matching, path};

use super::{assert_parsed, describe, with_format};

fn describe_parsed(format: Format, text: &str) -> String {
    describe(with_format(format).parse(text))
}

pub const GRAPHML: &str = r#"<?xml version="1.0"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="d0" for="edge" attr.name="weight"><default>2</default></key>
  <key id="d1" for="node" attr.name="x"/><key id="d2" for="node" attr.name="y"/>
  <graph edgedefault="undirected">
    <edge source="a" target="b"><data key="d0">0.5</data></edge>
    <edge source="b" target="c"/>
    <node id="a"><data key="d1">0</data><data key="d2">0</data></node>
    <node id="b"><data key="d1">1</data><data key="d2">0</data></node>
    <node id="c"><data key="d1">1</data><data key="d2">1</data></node>
  </graph>
</graphml>"#;

fn make_yed_graphml(arrow: &str) -> String {
    let style =
        format!(r#"<data key="d9"><y:Arrows xmlns:y="y" source="none" target="{arrow}"/></data></edge>"#);
    GRAPHML.replace("undirected", "directed").replace("\"c\"/>", "\"c\"></edge>").replace("</edge>", &style)
}

#[test]
fn parse_accepts_every_edge_list_dialect() {
    let texts = [
        "a b\nb c\n",
        "\u{feff}a\tb\r\n\r\nb\tc",
        "# roads\na,b\nb,c\n",
        "Roads of the north\nSource;Target\na;b\nb;c\n;;\n",
        "from to\n\"a\" \"b\"\nb   c\n",
        "node1,node2\na,b\nb,c\n",
        "a b {}\nb c {}\n",
        "Id,Source,Target,Type\n0,a,b,Undirected\n1,b,c,Undirected\n",
        ",source,target\n0,a,b\n1,b,c\n",
        "source,target,note\na,b,paved; toll\nb,c,x",
        "sep=;\na;b\n\u{feff}b;c",
        &GRAPHML.replace("<graphml", "<!DOCTYPE graphml SYSTEM \"graphml.dtd\"><graphml"),
        &GRAPHML.replace("graphml xmlns=", "g:graphml xmlns:g=").replace("/graphml>", "/g:graphml>"),
        &make_yed_graphml("none"),
        "#edges\na b # main road\nb c",
        GRAPHML,
    ];
    for text in texts {
        assert_eq!(describe_parsed(Format::Detect, text), "3 a-b b-c", "{text:?}");
    }
    let weighted = [
        "a b 0.5\nb c 2",
        "a;b;0,5\nb;c;2",
        "a\tb\t1,25\nb\tc\t1,250",
        "a,b,\"1,5\"\nb,c,1",
        "a b 1,25\nb c 1,25",
        "From,To,Lanes,Distance (km)\na,b,4,.5\nb,c,4,2",
        &GRAPHML.replace(">0.5<", ">0<!-- km -->.5<"),
        "a b {'weight': 0.5}\nb c {'colour': 'red', 'weight': 2}",
        GRAPHML,
    ];
    for text in weighted.into_iter().chain([
        "source,target,name,cost\na,b,x,.5\nb,c,y,2",
        ",source,target,length\n0,a,b,.5\n1,b,c,2",
        "from,to,p,cost\na,b,1,.5\nb,c,1,2",
        "a b {'weight': np.float64(0.5)}\nb c {'weight': 2}",
        "p edge 3 2\ne 1 2 0.5\ne 2 3 2",
    ]) {
        assert_eq!(
            path(Board::parse(text).unwrap()).optimum(Goal::Max),
            Ok(Some("2.5".parse().unwrap())),
            "{text:?}"
        );
    }
}

#[test]
fn isolated_vertices_parallel_edges_and_odd_names_are_kept() {
    assert_eq!(describe_parsed(Format::Edges, "1 2\n1 2\n3\n2 2"), "3 1-2 1-2 2-2");
    assert_eq!(describe_parsed(Format::Edges, "5 2\n1 3 7\n3 4 7"), "5 1-3 3-4");
    assert_eq!(describe_parsed(Format::Edges, "Network\n1 2\n2 3"), "3 1-2 2-3");
    assert_eq!(
        describe_parsed(Format::Edges, "\"New York, NY\",Boston\nBoston,\"6\"\" pipe\""),
        "3 New York, NY-Boston Boston-6\" pipe"
    );
    assert_eq!(describe_parsed(Format::Detect, "c test\np edge 4 2\ne 1 2\nE 1 2\n"), "4 1-2 1-2");
    assert_eq!(
        describe_parsed(Format::Edges, "source a\na target\nsource target"),
        "3 source-a a-target source-target"
    );
    assert_eq!(describe_parsed(Format::Edges, "a,\"6\"\"\"\n\"a b\""), "3 a-6\"");
    // The example in the format's own description.
    assert_eq!(describe_parsed(Format::Graph6, "DQc\n"), "5 0-2 1-3 0-4 3-4");
}

#[test]
fn dimacs_query_lines_apply_only_to_paths() {
    let board = Board::parse("p edge 4 5\ne 1 2\ne 1 3\ne 2 3\ne 2 4\ne 3 4\nl 2\nt 1 4\n").unwrap();
    assert_eq!(path(board.clone()).count(), Ok(2_u8.into()));
    assert_eq!(path(board.clone()).max_size(3).count(), Ok(4_u8.into()));
    assert_eq!(cycle(board).count(), Ok(3_u8.into()));
}

#[test]
fn parse_errors_report_cause_and_position() {
    let cases = [
        (Format::Edges, "a b\nb c d e", "line 2, column 7: too many fields"),
        (Format::Edges, "a b 1\nb c", "line 2, column 1: this edge and the one on line 1 differ"),
        (Format::Edges, "a b 1\nb c x", "line 2, column 5: `x` is not a number"),
        (Format::Edges, "a,b\n,c", "line 2, column 1: an end of this edge is missing"),
        (Format::Edges, "4 3\n1 2\n2 3\n1 3", "could be the numbers of vertices and edges"),
        (Format::Edges, "4 3\n1 2 7\n2 3 7", "says 4 vertices and 3 edges"),
        (Format::Edges, "Road map\na b\nb c", "could be a title"),
        (
            Format::Edges,
            "source,target,note\na,b,\"old\nb,c,road",
            "line 2, column 5: this quote is not closed",
        ),
        (Format::Edges, "from,to,cost\na,b,n/a\nb,c,2\nc,a,3", "line 2, column 5: `n/a` is not a number"),
        (Format::Edges, ",a,b\n0,1,2\n1,2,3", "which columns are the ends"),
        (
            Format::Edges,
            "New York Boston {}\nBoston Albany {}",
            "line 1, column 10: `Boston` is not a number",
        ),
        (Format::Edges, "source target\nsource a\na target", "could be a header or an edge"),
        (
            Format::Edges,
            "source,target\n#rust,#go\nx,y",
            "line 2, column 1: this could be a comment or an edge",
        ),
        (Format::Edges, "source,target\n1.0,2\n2.0,1", "would be two vertices"),
        (Format::Edges, "a;b;15\nb;c;1.400", "line 2, column 5: `1.400` could have a decimal mark"),
        (Format::Edges, "a,b\nb c\nc,a", "line 2, column 1: `b c` could be a vertex"),
        (Format::Edges, "a,b\nc,b\u{200b}", "line 2, column 3: this name has the invisible character U+200B"),
        (
            Format::Edges,
            "target,weight\na,1\nb,2",
            "line 1, column 1: this header has a weight and only one end",
        ),
        (Format::Detect, "source,target\n", "the list is empty"),
        (
            Format::Detect,
            "graph [\n edge [\n  source 0\n  target 1\n ]\n]",
            "line 3, column 10: the graph has no vertex `0`",
        ),
        (Format::Edges, "%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 5", "Matrix Market"),
        (Format::Detect, &GRAPHML.replace("0.5", "<node id=\"z\"/>"), "only one flat graph"),
        (Format::Edges, "1|2\n2|3", "there is no edge"),
        (Format::Detect, "1 2\n2 3\n", "--format edges"),
        (Format::Detect, "p edge 3 2\ne 1 2", "line 1, column 10: this line says 2 edges"),
        (Format::Detect, "p edge 3 1\ne 1 4", "line 2, column 5: there is no vertex 4"),
        (Format::Detect, "p edge 99999999999 0", "too large"),
        (
            Format::Detect,
            &GRAPHML.replace("target=\"c\"", "target=\"z\""),
            "line 7, column 5: the graph has no vertex `z`",
        ),
        (Format::Detect, &GRAPHML.replace(">2<", &format!(">{:02000}<", 2)), "is not a number"),
        (Format::Detect, &GRAPHML[..300], "not well-formed XML"),
        (Format::Graph6, "DQ", "call for 2 characters"),
        (Format::Graph6, "DQc\nDQc", "line 2, column 1: this is the second of 2"),
    ];
    for (format, text, message) in cases {
        assert_parsed(&with_format(format), &[(text, &format!("error: {message}"))]);
    }
}

#[test]
fn pictures_escape_vertex_names() {
    let problem = matching(Graph::from_edges([("<b>&amp;", "x\" ]\\N\n")]).into()).cover();
    let picture = problem.picture().unwrap();
    let solutions = problem.list(1).unwrap();
    let heat = problem.heat().unwrap().unwrap();
    assert_eq!(picture.text(&solutions[0], false), "<b>&amp; \"x\\\" ]\\\\N\\n\"\n");
    for svg in [picture.svg(&solutions), picture.heat_svg(&heat)] {
        let document = roxmltree::Document::parse(&svg).unwrap();
        let texts: Vec<_> = document
            .descendants()
            .filter(|node| node.has_tag_name("text"))
            .filter_map(|node| node.text())
            .collect();
        assert_eq!(texts[..2], ["<b>&amp;", "x\" ]\\N\u{fffd}"]);
    }
    for dot in [picture.dot(&solutions), picture.heat_dot(&heat)] {
        assert!(
            dot.contains("\"&#60;b&#62;&#38;amp;\"")
                && dot.contains("\"x&#34; ]\\\\N\u{fffd}\"")
                && dot.contains("0 -- 1 ["),
            "{dot}"
        );
    }
    let positioned = path(Board::parse(GRAPHML).unwrap());
    assert!(
        positioned
            .picture()
            .unwrap()
            .dot(&positioned.list(1).unwrap())
            .contains("label=\"c\", pos=\"4.330,0.000!\"")
    );
}
