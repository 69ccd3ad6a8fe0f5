//! Parses the table that `vertex_weights` names.

use foldhash::HashMap;
use plugdp_core::error::{Error, Result};
use plugdp_core::graph::Vertex;

use super::attributes::{AttributeCollector, check_number};
use crate::board::Graph;
use crate::board::graph::Attributes;
use crate::parse::context::Context;
use crate::parse::decimal::is_number;
use crate::parse::options::{MapFormat, VertexWeights};
use crate::parse::records::{Field, RecordReader, detect_separator};

pub fn parse_vertex_weights(table: &VertexWeights, options: &MapFormat, graph: &Graph) -> Result<Attributes> {
    let mut attributes =
        parse_rows(&Context::new(&table.text, options), graph).map_err(|error| error.in_file(&table.file))?;
    attributes.weights.file = Some(table.file.clone());
    // A reliability query must reject a number that is no probability, instead of ignoring the table.
    attributes.probabilities = attributes.weights.clone();
    Ok(attributes)
}

fn parse_rows(context: &Context, graph: &Graph) -> Result<Attributes> {
    let source = &context.source;
    // `Graph::vertex` searches the labels linearly, so the unique ones are indexed here.
    let mut vertices_by_label: HashMap<&str, Option<Vertex>> = HashMap::default();
    for (vertex, label) in &graph.labels {
        vertices_by_label.entry(label).and_modify(|entry| *entry = None).or_insert(Some(*vertex));
    }
    let find_vertex = |name: &str| match (graph.names.find(name), vertices_by_label.get(name)) {
        (Some(vertex), None) | (None, Some(&Some(vertex))) => Ok(vertex as usize),
        (Some(vertex), Some(&labelled)) if labelled == Some(vertex) || !graph.has_generated_names => {
            Ok(vertex as usize)
        }
        _ => graph.vertex(name).map(|cell| cell.row),
    };

    let separator = detect_separator(source.text.lines().filter(|line| !line.trim().is_empty()));
    let mut reader = RecordReader::new(context, source.text, separator);
    let default_options = MapFormat::default();
    let mut collector = AttributeCollector::new(&default_options);
    let column = collector.intern_column("weight")?;
    let mut has_weight = vec![false; graph.vertex_count()];
    let mut has_rows = false;
    let mut fields = Vec::new();
    while reader.read_record(&mut fields)? {
        while fields.pop_if(|field| field.text.is_empty()).is_some() {}
        let Some(name) = fields.first() else { continue };
        // A line that has no number and names no vertex cannot be a row, nor can pandas' `,0` above a series.
        let is_text = |field: &Field| !is_number(&field.text);
        let is_header =
            || (name.text.is_empty() || fields.iter().all(is_text)) && find_vertex(&name.text).is_err();
        if !has_rows && is_header() {
            continue;
        }
        has_rows = true;
        let [_, weight] = &fields[..] else {
            return Err(source.error_at(
                name.raw,
                format!(
                    "a row needs 2 fields, and this has {}; write only a vertex and its weight",
                    fields.len()
                ),
            ));
        };
        let vertex = find_vertex(&name.text).map_err(|error| error.at_position(source.locate(name.raw)))?;
        if std::mem::replace(&mut has_weight[vertex], true) {
            return Err(source.error_at(name.raw, format!("a second row for `{}`; keep one", name.text)));
        }
        check_number(source, &weight.text, weight.raw)?;
        collector.set_value(column, vertex, &weight.text, source, weight.raw)?;
    }
    match has_weight.iter().position(|&has_weight| !has_weight) {
        Some(vertex) => Err(Error::input(format!(
            "the vertex `{}` has no row; add one, with 0 for no weight",
            graph.names.get(vertex)
        ))),
        None => collector.finish(separator),
    }
}
