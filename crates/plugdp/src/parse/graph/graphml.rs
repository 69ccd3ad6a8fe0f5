//! GraphML: one flat graph, with the attributes that its keys declare.

use foldhash::HashMap;
use plugdp_core::error::{Error, Parameter, Result};
use plugdp_core::message;
use roxmltree::{Document, Node, ParsingOptions};

use super::attributes::{AttributeCollector, X_NAMES, Y_NAMES};
use super::builder::GraphBuilder;
use crate::text::{Source, to_nfc};

/// The memory of the XML tree for each tag with the text after it, and for each attribute, as its vectors double.
const BYTES_PER_TAG: usize = 200;
const BYTES_PER_ATTRIBUTE: usize = 100;

pub fn is_declared(text: &str) -> bool {
    text.trim_start().starts_with('<') && (text.contains("<graphml") || text.contains(":graphml"))
}

pub fn parse_graphml<'a>(builder: &mut GraphBuilder<'_, 'a>, text: &'a str) -> Result<()> {
    // XML allows nothing before its declaration, not even a blank line.
    let xml = text.trim_start();
    builder.parser_bytes =
        BYTES_PER_TAG * xml.matches('<').count() + BYTES_PER_ATTRIBUTE * xml.matches('=').count();
    builder.context.check_memory(builder.parser_bytes)?;
    let source = &builder.context.source;
    let document = parse_xml(source, xml)?;
    let root = document.root();
    let graph = find_elements(root, "graph").next().ok_or_else(|| {
        Error::input(message!["there is no <graph>; give GraphML, or another ", Parameter::Format])
    })?;
    let nested = find_elements(graph, "node")
        .chain(find_elements(graph, "edge"))
        .find(|element| element.parent() != Some(graph));
    if let Some(element) =
        find_elements(root, "graph").nth(1).or(find_elements(root, "hyperedge").next()).or(nested)
    {
        return Err(source.error_at(
            get_token(element),
            "only one flat graph of plain edges is read; remove this element",
        ));
    }

    let mut node_keys = Keys::new(root, "node", &mut builder.vertex_attributes)?;
    for node in find_elements(graph, "node") {
        let vertex = builder.declare_vertex(get_attribute(source, node, "id")?, get_token(node))?;
        node_keys.collect_values(source, node, vertex as usize, &mut builder.vertex_attributes)?;
        let yed_label = || find_elements(node, "NodeLabel").next().map(get_text);
        let label = node_keys
            .find_value(node, &["label"])
            .or_else(yed_label)
            .or_else(|| node_keys.find_value(node, &["name"]));
        builder.graph.labels.extend(label.map(|label| (vertex, to_nfc(&label).into_owned())));
        builder.push_point(find_point(&node_keys, node));
    }

    let mut edge_keys = Keys::new(root, "edge", &mut builder.edge_attributes)?;
    for edge in find_elements(graph, "edge") {
        let token = get_token(edge);
        record_direction(builder, edge, graph)?;
        let [a, b] = ["source", "target"]
            .map(|name| builder.find_declared_vertex(get_attribute(source, edge, name)?, token));
        let index = builder.add_edge([a?, b?])?;
        edge_keys.collect_values(source, edge, index, &mut builder.edge_attributes)?;
    }
    Ok(())
}

fn parse_xml<'a>(source: &Source, xml: &'a str) -> Result<Document<'a>> {
    // A document type is harmless, but its entities could expand to any size.
    let options = ParsingOptions { allow_dtd: !xml.contains("<!ENTITY"), ..ParsingOptions::default() };
    Document::parse_with_options(xml, options).map_err(|error| {
        let cause = error.to_string();
        let cause = cause.split(" at ").next().unwrap_or_default();
        let line = source.locate(xml).line.get() - 1 + error.pos().row;
        Error::input(format!("this is not well-formed XML: {cause}"))
            .at(line as usize, error.pos().col as usize)
    })
}

fn find_elements<'a>(parent: Node<'a, 'a>, name: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    parent.descendants().filter(move |node| node.tag_name().name() == name)
}

/// The element as a substring of the source.
fn get_token<'a>(element: Node<'_, 'a>) -> &'a str {
    &element.document().input_text()[element.range()]
}

fn get_attribute<'a>(source: &Source, element: Node<'a, 'a>, name: &str) -> Result<&'a str> {
    let tag = element.tag_name().name();
    element
        .attribute(name)
        .ok_or_else(|| source.error_at(get_token(element), format!("this <{tag}> has no `{name}`; add one")))
}

/// The trimmed text of `element`, without its comments.
fn get_text(element: Node) -> String {
    String::from_iter(element.children().filter(Node::is_text).filter_map(|text| text.text())).trim().into()
}

/// yEd declares every graph directed, so there an edge is undirected if it is drawn without arrows.
fn record_direction(builder: &mut GraphBuilder, edge: Node, graph: Node) -> Result<()> {
    let flag = edge.attribute("directed").or(graph.attribute("edgedefault")).unwrap_or("");
    let mut is_directed = ["true", "1", "directed"].iter().any(|word| word.eq_ignore_ascii_case(flag.trim()));
    if is_directed && let Some(arrows) = find_elements(edge, "Arrows").next() {
        let has_arrow = |end| arrows.attribute(end) != Some("none");
        if arrows.has_attribute("source") && has_arrow("source") && builder.context.options.directed.is_none()
        {
            let message = message![
                "this edge is drawn with an arrow at its source; draw each arrow from source to target, or add ",
                Parameter::Directed.with_flag(true),
                " or ",
                Parameter::Directed.with_flag(false),
                " to ignore the arrows"
            ];
            return Err(builder.ambiguity_at(get_token(edge), message));
        }
        is_directed = has_arrow("target");
    }
    builder.record_direction(Some(is_directed), get_token(edge))
}

/// With `y` growing downwards, as in yEd. For other writers, and for latitudes, it grows upwards.
fn find_point(keys: &Keys, node: Node) -> Option<[f64; 2]> {
    if let Some(geometry) = find_elements(node, "Geometry").next() {
        return Some([
            geometry.attribute("x")?.trim().parse().ok()?,
            geometry.attribute("y")?.trim().parse().ok()?,
        ]);
    }
    let parse_coordinate = |names: &[&str]| keys.find_value(node, names)?.parse::<f64>().ok();
    Some([parse_coordinate(&X_NAMES)?, -parse_coordinate(&Y_NAMES)?])
}

/// The keys of nodes, or those of edges. Writers declare one key for each type of value, so ids may share a name.
struct Keys<'a> {
    /// The attribute name and the collector's column, by key id.
    by_id: HashMap<&'a str, (&'a str, usize)>,
    /// The `<default>` text of each selected column that has one.
    defaults: Vec<(usize, String)>,
}

impl<'a> Keys<'a> {
    fn new(root: Node<'a, 'a>, domain: &str, collector: &mut AttributeCollector) -> Result<Self> {
        let mut keys = Self { by_id: HashMap::default(), defaults: Vec::new() };
        let applies = |key: &Node| key.attribute("for").is_none_or(|other| other == domain || other == "all");
        for key in find_elements(root, "key").filter(applies) {
            let Some(id) = key.attribute("id") else { continue };
            let name = key.attribute("attr.name").unwrap_or(id);
            let column = collector.intern_column(name)?;
            keys.by_id.insert(id, (name, column));
            let is_first = keys.defaults.iter().all(|&(other, _)| other != column);
            let default = key
                .children()
                .find(|child| child.tag_name().name() == "default")
                .filter(|_| is_first && collector.is_selected(column));
            keys.defaults.extend(default.map(|default| (column, get_text(default))));
        }
        Ok(keys)
    }

    /// Each `<data>` of `owner`, with its attribute name and column.
    fn iter_data<'n>(&self, owner: Node<'n, 'n>) -> impl Iterator<Item = (Node<'n, 'n>, &'a str, usize)> {
        owner.children().filter_map(|data| {
            self.by_id.get(data.attribute("key")?).map(|&(name, column)| (data, name, column))
        })
    }

    fn find_value(&self, owner: Node, names: &[&str]) -> Option<String> {
        let (data, ..) = self
            .iter_data(owner)
            .find(|(_, name, _)| names.iter().any(|other| other.eq_ignore_ascii_case(name)))?;
        Some(get_text(data))
    }

    fn collect_values(
        &mut self,
        source: &Source,
        owner: Node,
        index: usize,
        collector: &mut AttributeCollector,
    ) -> Result<()> {
        // A default is reported at its owner, which keeps the positions ascending.
        for &(column, ref default) in &self.defaults {
            if self.iter_data(owner).all(|(.., other)| other != column) {
                collector.set_value(column, index, default, source, get_token(owner))?;
            }
        }
        // The collector deselects surplus columns, whose defaults then cost no more time.
        self.defaults.retain(|&(column, _)| collector.is_selected(column));
        for (data, _, column) in self.iter_data(owner) {
            collector.set_value(column, index, &get_text(data), source, get_token(data))?;
        }
        Ok(())
    }
}
