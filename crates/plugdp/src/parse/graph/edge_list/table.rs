//! Converts the records of an edge list to vertices, edges and attributes.

use std::borrow::Cow;

use plugdp_core::error::{Parameter, Result};
use plugdp_core::message;

use super::ambiguity::Observations;
use super::column_names::find_endpoint_pairs;
use super::dictionary::parse_dictionary;
use super::header::{Layout, is_default_header};
use super::reader::Record;
use crate::parse::graph::attributes::{check_number, normalize_column_name};
use crate::parse::graph::builder::GraphBuilder;
use crate::parse::options::Format;
use crate::parse::records::Field;

const ARROWS: [&str; 3] = ["->", "=>", "→"];

/// The number of endpoints that are looked up together.
const BATCH_SIZE: usize = 512;

pub struct EdgeTable<'r, 'a> {
    endpoints: [usize; 2],
    column_names: Option<&'r [Field<'a>]>,
    /// The index in a record and in the collector of each column that is not an endpoint.
    attribute_columns: Vec<(usize, usize)>,
    column_count: usize,
    /// The column after the endpoints, when no header names it. It holds a weight on all edges or on none.
    unnamed_weight_index: Option<usize>,
    /// Where Gephi says whether an edge is directed.
    type_index: Option<usize>,
    /// The column of booleans that say whether an edge is directed.
    directed_index: Option<usize>,
    /// The endpoints of the edges that are not in the graph yet, two for each.
    pending_endpoints: Vec<Field<'a>>,
    /// The first edge, and whether it has an unnamed weight.
    first_edge: Option<(&'a str, bool)>,
    /// Whether every edge so far began with its own number, under a header that is one name short.
    has_row_labels: bool,
}

impl<'r, 'a> EdgeTable<'r, 'a> {
    pub fn new(
        builder: &mut GraphBuilder,
        layout: &Layout,
        header: Option<&'r [Field<'a>]>,
        first_record: Option<&Record>,
    ) -> Self {
        let endpoints = layout.endpoints;
        let after_endpoints = endpoints[0].max(endpoints[1]).saturating_add(1);
        let first_length = first_record.map_or(0, Vec::len);
        let has_column_option = builder.context.options.columns.is_some();
        // `header` also skips a title, whose words are no column names.
        let is_title = |header: &[Field]| {
            header.len() != first_length && !has_column_option && find_endpoint_pairs(header).is_empty()
        };
        let names = header.filter(|header| {
            header.len() >= after_endpoints && !is_title(header) && !is_default_header(header)
        });
        let is_plain = match names {
            Some(names) => names.len() == 2,
            None => !has_column_option || (after_endpoints == 2 && first_length <= 3),
        };
        let unnamed_weight_index = is_plain.then_some(after_endpoints);
        let column_count =
            if is_plain { after_endpoints + 1 } else { names.map_or(first_length, <[Field]>::len) };

        let mut add_column = |index: usize| {
            let name = match names.and_then(|names| names.get(index)) {
                Some(name) => name.text.clone(),
                None if Some(index) == unnamed_weight_index => Cow::from("weight"),
                None => Cow::from((index + 1).to_string()),
            };
            (index, builder.edge_attributes.add_table_column(&name, Some(index + 1)))
        };
        let attribute_columns =
            (0..column_count).filter(|index| !endpoints.contains(index)).map(&mut add_column).collect();
        let find_column = |expected_names: &[&str]| {
            names?.iter().position(|name| expected_names.contains(&&*normalize_column_name(&name.text)))
        };
        Self {
            endpoints,
            column_names: names,
            attribute_columns,
            column_count,
            unnamed_weight_index,
            type_index: find_column(&["type"]),
            directed_index: find_column(&["directed", "isdirected"]),
            pending_endpoints: Vec::new(),
            first_edge: None,
            has_row_labels: is_plain && names.is_some(),
        }
    }

    pub fn add_record(
        &mut self,
        builder: &mut GraphBuilder,
        record: &mut Record<'a>,
        observations: &mut Observations<'_, 'a>,
    ) -> Result<()> {
        let source = &builder.context.source;
        let has_arrow = is_arrow_at(record, self.endpoints[1]);
        if has_arrow {
            let arrow = record.remove(self.endpoints[1]);
            if record.len() == self.endpoints[1] {
                return Err(builder.error_at(arrow.raw, "this arrow has no target; write `u -> v`"));
            }
        }
        let has_dictionary =
            record.len() > 2 && self.column_names.is_none_or(|names| names.len() < record.len());
        let dictionary = record.pop_if(|field| {
            has_dictionary && field.text.starts_with('{') && parse_dictionary(&field.text).is_some()
        });
        self.check_record(builder, record)?;

        let get_field = |index: usize| record.get(index).filter(|field| !field.text.is_empty());
        let (first, second) = match self.endpoints.map(get_field) {
            [Some(first), Some(second)] => (first, second),
            [Some(name), None] if record.len() == self.endpoints[0] + 1 => {
                check_not_missing_value(builder, name)?;
                self.flush_edges(builder, observations)?;
                observations.lone_names.push((builder.intern_vertex(&name.text, name.raw)?, name.clone()));
                builder.parser_bytes = 2 * size_of_val(&observations.lone_names[..]);
                return builder.context.check_memory(builder.parser_bytes);
            }
            _ => {
                return Err(builder
                    .error_at(record[0].raw, "an end of this edge is missing; write `u v` or `u v weight`"));
            }
        };
        if self.pending_endpoints.len() == BATCH_SIZE {
            self.flush_edges(builder, observations)?;
        }
        let edge = builder.graph.edges.len() + self.pending_endpoints.len() / 2;
        for field in [first, second] {
            check_not_missing_value(builder, field)?;
            observations.has_unquoted_leading_zero |= matches!(field.raw.as_bytes(), [b'0', _, ..]);
            self.pending_endpoints.push(field.clone());
        }

        let unnamed_weight = self.unnamed_weight_index.and_then(get_field);
        let &mut (first_token, is_weighted) =
            self.first_edge.get_or_insert((first.raw, unnamed_weight.is_some()));
        if is_weighted != unnamed_weight.is_some() {
            let line = source.locate(first_token).line;
            let message = message![
                format!("this edge and the one on line {line} differ; weigh all edges or none, or add "),
                Format::Adjacency.to_argument()
            ];
            return Err(builder.error_at(unnamed_weight.unwrap_or(first).raw, message));
        }
        self.has_row_labels &= is_weighted && first.text.parse() == Ok(edge + 1);

        for &(index, column) in &self.attribute_columns {
            let Some(field) = get_field(index) else { continue };
            // Text in an unnamed column is more likely to be part of a name, unless `columns` says otherwise.
            let is_unnamed_weight =
                Some(index) == self.unnamed_weight_index && builder.context.options.columns.is_none();
            if is_unnamed_weight || builder.edge_attributes.is_selected(column) {
                check_number(source, &field.text, field.raw)?;
            }
            builder.edge_attributes.set_value(column, edge, &field.text, source, field.raw)?;
        }
        let mut is_directed = if has_arrow { Some(true) } else { self.read_direction(record) };
        if let Some(dictionary) = dictionary {
            for (name, value) in parse_dictionary(&dictionary.text).unwrap_or_default() {
                if name == "directed" {
                    is_directed = Some(!is_false(value));
                }
                builder.edge_attributes.set_attribute(name, edge, value, source, dictionary.raw)?;
            }
        }
        builder.record_direction(is_directed, first.raw)
    }

    /// Whether the edge of `record` is directed, if a column says so.
    fn read_direction(&self, record: &[Field]) -> Option<bool> {
        let get_text = |index: Option<usize>| Some(&*record.get(index?)?.text);
        match get_text(self.type_index) {
            Some(text) if text.eq_ignore_ascii_case("directed") => Some(true),
            Some(text) if text.eq_ignore_ascii_case("undirected") => Some(false),
            _ => get_text(self.directed_index).map(|text| !is_false(text)),
        }
    }

    /// Adds the pending edges to the graph. It must be called after the last record.
    pub fn flush_edges(
        &mut self,
        builder: &mut GraphBuilder,
        observations: &mut Observations<'_, 'a>,
    ) -> Result<()> {
        let fields = &self.pending_endpoints;
        let known_vertices = builder.graph.names.find_batch(fields.iter().map(|field| &*field.text));
        for index in (0..fields.len()).step_by(2) {
            let mut resolve_vertex = |index: usize| match known_vertices[index] {
                Some(vertex) => Ok(vertex),
                None => builder.intern_vertex(&fields[index].text, fields[index].raw),
            };
            let endpoints = [resolve_vertex(index)?, resolve_vertex(index + 1)?];
            builder.add_edge(endpoints)?;
        }
        if let [.., first, _] = &fields[..] {
            observations.last_edge_field = Some(first.clone());
        }
        self.pending_endpoints.clear();
        Ok(())
    }

    fn check_record(&self, builder: &GraphBuilder, record: &[Field]) -> Result<()> {
        let is_header = |names: &[Field]| {
            names.len() > 2 && names.iter().map(|name| &name.text).eq(record.iter().map(|field| &field.text))
        };
        if self.column_names.is_some_and(is_header) {
            return Err(builder.error_at(record[0].raw, "this line repeats the header; remove it"));
        }
        let is_dictionary =
            |field: &&Field| field.raw.starts_with('{') && parse_dictionary(field.raw).is_some();
        if let Some(field) = record.get(self.endpoints[1]).filter(is_dictionary) {
            let message = "a dictionary stands for an endpoint, as in NetworkX's multi-line adjacency lists; \
                           save the graph with `write_edgelist`, or quote this name";
            return Err(builder.error_at(field.raw, message));
        }
        if let Some(extra) = record.get(self.column_count) {
            let message = message![
                "too many fields; write `u v` or `u v weight`, quote a name that has a space, and \
                 remove any title, or name the two endpoint columns with ",
                Parameter::Columns
            ];
            return Err(builder.error_at(extra.raw, message));
        }
        Ok(())
    }

    /// R's `write.table` numbers the rows, and has no heading for that column.
    pub fn check_no_row_labels(&self, builder: &GraphBuilder) -> Result<()> {
        match self.first_edge {
            Some((token, _)) if self.has_row_labels && builder.graph.edges.len() > 1 => Err(builder.ambiguity_at(
                token,
                "the header has two names for three columns, and the first column could number the rows; name all three",
            )),
            _ => Ok(()),
        }
    }
}

pub fn is_arrow_at(record: &[Field], index: usize) -> bool {
    record.get(index).is_some_and(|field| ARROWS.contains(&field.raw))
}

fn is_false(text: &str) -> bool {
    ["", "0", "0.0", "false", "f", "no", "n", "undirected"].iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Data frames write these words, without quotes, for a missing endpoint. Letter case matters, since `Na` and `Nan`
/// are ordinary names.
#[inline]
fn check_not_missing_value(builder: &GraphBuilder, field: &Field) -> Result<()> {
    let name = &*field.text;
    if !matches!(name, "NA" | "<NA>" | "N/A" | "#N/A" | "NaN" | "nan" | "None" | "null" | "NULL")
        || field.is_quoted()
    {
        return Ok(());
    }
    let message =
        format!("`{name}` could be a missing value or a vertex; remove this line, or quote the name");
    Err(builder.ambiguity_at(field.raw, message))
}
