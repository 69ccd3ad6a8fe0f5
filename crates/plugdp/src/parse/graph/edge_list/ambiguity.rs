//! Checks the reading of an edge list against the whole graph, and rejects lines that have a second reading.

use foldhash::HashSet;
use plugdp_core::error::{Parameter, Result};
use plugdp_core::graph::Vertex;
use plugdp_core::message;

use super::column_names::find_endpoint_pairs;
use super::header::{HeaderKind, Layout, is_default_header, is_size_record};
use super::reader::Record;
use crate::board::Graph;
use crate::parse::graph::builder::GraphBuilder;
use crate::parse::graph::name_shape::{NameShape, classify_name};
use crate::parse::options::header_hint;
use crate::parse::records::Field;
use crate::text::ambiguity_error;

/// What the parser saw, beside the graph.
pub struct Observations<'r, 'a> {
    pub layout: &'r Layout,
    pub leading_records: &'r [Record<'a>],
    /// The records of one name, with their vertices.
    pub lone_names: Vec<(Vertex, Field<'a>)>,
    /// The first endpoint of the last edge.
    pub last_edge_field: Option<Field<'a>>,
    /// Whether an endpoint such as `01` appears without quotes.
    pub has_unquoted_leading_zero: bool,
}

pub fn check_unambiguous(builder: &GraphBuilder, observations: &Observations) -> Result<()> {
    let graph = &builder.graph;
    check_distinct_names(graph)?;
    if observations.has_unquoted_leading_zero {
        check_distinct_numbers(graph)?;
    }
    let mut degrees = vec![0_u32; graph.vertex_count()];
    for &vertex in graph.edges.iter().flatten() {
        degrees[vertex as usize] += 1;
    }
    let checker = Checker { builder, graph, observations, degrees };
    if builder.context.options.header.is_none() {
        checker.check_skipped_records()?;
        checker.check_first_record()?;
    }
    checker.check_lone_names()?;
    checker.check_last_edge()
}

struct Checker<'k> {
    builder: &'k GraphBuilder<'k, 'k>,
    graph: &'k Graph,
    observations: &'k Observations<'k, 'k>,
    degrees: Vec<u32>,
}

impl Checker<'_> {
    fn get_name(&self, vertex: Vertex) -> &str {
        self.graph.names.get(vertex as usize)
    }

    /// Whether no other edge meets `edge`.
    fn is_isolated(&self, [a, b]: [Vertex; 2]) -> bool {
        let own_degree = if a == b { 2 } else { 1 };
        [a, b].iter().all(|&vertex| self.degrees[vertex as usize] == own_degree)
    }

    /// Whether an endpoint of the isolated `edge` has a shape that no vertex of another edge has.
    fn has_unique_shape(&self, edge: [Vertex; 2]) -> bool {
        let others = || {
            (0..self.graph.vertex_count() as Vertex)
                .filter(|vertex| self.degrees[*vertex as usize] > 0 && !edge.contains(vertex))
        };
        edge.iter().any(|&vertex| {
            others().all(|other| classify_name(self.get_name(other)) != classify_name(self.get_name(vertex)))
        })
    }

    /// Titles and a header must not name vertices.
    fn check_skipped_records(&self) -> Result<()> {
        let Observations { layout, leading_records, .. } = self.observations;
        let skipped = &leading_records[..layout.skipped_count];
        let (titles, header) = skipped.split_at(skipped.len() - usize::from(layout.header.is_some()));
        let is_vertex = |field: &Field| self.graph.names.find(&field.text).is_some();
        let is_numbered = || self.graph.names.iter().all(|name| classify_name(name) == NameShape::Number);
        let has_column_names = layout.header == Some(HeaderKind::ColumnNames);
        let is_edge = |title: &&Record| {
            title.len() <= 3 && title.iter().take(2).any(is_vertex) || !(has_column_names || is_numbered())
        };
        if let Some(title) = titles.iter().find(is_edge) {
            return Err(self.builder.ambiguity_at(
                title[0].raw,
                message![
                    "this line could be a title or a part of the graph; remove it, or add ",
                    Parameter::Header.with_flag(false)
                ],
            ));
        }

        let [header] = header else { return Ok(()) };
        let is_like_vertex = |field: &Field| {
            let shape = classify_name(&field.text);
            shape != NameShape::Word && self.graph.names.iter().any(|name| classify_name(name) == shape)
        };
        // A third name is no weight, so a longer header cannot be an edge.
        let could_be_edge =
            has_column_names && header.len() == 2 && self.builder.context.options.columns.is_none();
        if could_be_edge && (header.iter().any(is_vertex) || header.iter().all(is_like_vertex)) {
            return Err(self.builder.ambiguity_at(
                header[0].raw,
                message!["this line could be a header or an edge; ", header_hint()],
            ));
        }
        Ok(())
    }

    /// A first record that was read as an edge must not be a header, a title or the size.
    fn check_first_record(&self) -> Result<()> {
        let Observations { layout, leading_records, .. } = self.observations;
        let (None, Some(record), [edge, other_edges @ ..]) =
            (layout.header, leading_records.get(layout.skipped_count), &self.graph.edges[..])
        else {
            return Ok(());
        };
        if other_edges.is_empty() || record.len() <= layout.endpoints[1] {
            return Ok(());
        }
        if is_size_record(record) && self.could_be_size(*edge, other_edges) {
            let message =
                message!["this line could be the numbers of vertices and edges, or an edge; ", header_hint()];
            return Err(self.builder.ambiguity_at(record[0].raw, message));
        }

        let is_repeated =
            || self.builder.context.options.parallel_edges.is_none() && other_edges.contains(edge);
        let could_be_labels = self.builder.separator.is_some()
            && is_default_header(record)
            && (record.len() > 2 || is_repeated());
        let could_be_title = || {
            let is_words = record.len() == 2
                && edge.iter().any(|&vertex| classify_name(self.get_name(vertex)) == NameShape::Word);
            (is_words && !other_edges.iter().any(|&other| self.is_isolated(other)))
                || self.has_unique_shape(*edge)
                || !find_endpoint_pairs(record).is_empty()
        };
        if could_be_labels || (self.is_isolated(*edge) && could_be_title()) {
            let message = message!["this line could be a title, a header or an edge; ", header_hint()];
            return Err(self.builder.ambiguity_at(record[0].raw, message));
        }
        Ok(())
    }

    /// Whether `first` gives the number of vertices of `edges`, and their number or one too large for a vertex.
    fn could_be_size(&self, first: [Vertex; 2], edges: &[[Vertex; 2]]) -> bool {
        let [Ok(vertex_count), Ok(edge_count)] = first.map(|vertex| self.get_name(vertex).parse::<usize>())
        else {
            return false;
        };
        let is_exact = edge_count == edges.len();
        if !is_exact && (edge_count <= vertex_count + 1 || self.degrees[first[1] as usize] > 1) {
            return false;
        }
        let mut numbers = edges.iter().flatten().map(|&vertex| self.get_name(vertex).parse::<usize>().ok());
        let Some(max_number) = numbers.try_fold(0, |max, number| Some(number?.max(max))) else {
            return false;
        };
        let last_vertex = vertex_count - usize::from(self.graph.names.find("0").is_some());
        if is_exact { max_number <= last_vertex } else { max_number == last_vertex }
    }

    /// A name alone that no edge uses could be a title, a footer, a count, or an edge with another separator.
    fn check_lone_names(&self) -> Result<()> {
        let Observations { layout, leading_records, lone_names, .. } = self.observations;
        if self.graph.edges.is_empty() {
            let Some((_, field)) =
                lone_names.iter().find(|(_, field)| !field.text.chars().all(char::is_alphanumeric))
            else {
                return Ok(());
            };
            let hint = "separate the two ends with a space, comma, tab or semicolon";
            return Err(self.builder.ambiguity_at(
                field.raw,
                format!("there is no edge, only names such as `{}`; {hint}", field.text),
            ));
        }
        let is_used = |vertex: Vertex| self.degrees[vertex as usize] > 0;
        let mut unused =
            lone_names.iter().filter(|&&(vertex, _)| !is_used(vertex)).map(|(_, field)| field).peekable();
        if unused.peek().is_none() {
            return Ok(());
        }
        // A file that lists all its vertices has the isolated ones among them.
        let used_vertices = (0..self.graph.vertex_count() as Vertex).filter(|&vertex| is_used(vertex));
        let lists_all_vertices = lone_names.iter().filter(|&&(vertex, _)| is_used(vertex)).count()
            >= used_vertices.clone().count();
        let shapes = HashSet::from_iter(used_vertices.map(|vertex| classify_name(self.get_name(vertex))));
        let options = self.builder.context.options;
        let first_raw = leading_records
            .first()
            .filter(|_| layout.skipped_count == 0)
            .map(|record| record[0].raw.as_ptr());
        for field in unused {
            let shape = classify_name(&field.text);
            let is_first = first_raw == Some(field.raw.as_ptr());
            let is_usual = shapes.contains(&shape)
                && (lists_all_vertices
                    || (shape != NameShape::Word && !(is_first && shape == NameShape::Number)));
            if is_usual || self.is_marked_by_quotes(field) || (is_first && options.header == Some(false)) {
                continue;
            }
            let hint =
                if is_first { header_hint() } else { message!["remove it, or quote it if it is a vertex"] };
            let message = message![
                format!(
                    "`{}` could be a vertex without edges, a title, a footer or an edge with another separator; ",
                    field.text
                ),
                hint
            ];
            return Err(self.builder.ambiguity_at(field.raw, message));
        }
        Ok(())
    }

    /// Quotes mark a name as data, unless the file quotes everything.
    fn is_marked_by_quotes(&self, field: &Field) -> bool {
        field.is_quoted() && !self.observations.leading_records.iter().flatten().all(Field::is_quoted)
    }

    /// The last edge must not be a footer such as `Total 12`, or the `0 0` that ends a contest input.
    fn check_last_edge(&self) -> Result<()> {
        let ([_, .., edge], Some(field)) = (&self.graph.edges[..], &self.observations.last_edge_field) else {
            return Ok(());
        };
        let is_terminator = edge[0] == edge[1] && field.text == "0";
        // With one other edge, which could have been a header, two like names are no evidence of a footer.
        let shapes = edge.map(|vertex| classify_name(self.get_name(vertex)));
        let follows_declared_edge =
            self.graph.edges.len() == 2 && self.builder.context.options.header == Some(false);
        let is_plain_edge = follows_declared_edge && shapes[0] == shapes[1] && shapes[0] != NameShape::Word;
        let could_be_footer = || is_terminator || (!is_plain_edge && self.has_unique_shape(*edge));
        if self.is_marked_by_quotes(field) || !self.is_isolated(*edge) || !could_be_footer() {
            return Ok(());
        }
        Err(self
            .builder
            .ambiguity_at(field.raw, "this line could be a footer or an edge; remove it, or quote its names"))
    }
}

/// Rejects a name that is another one written differently, or that is not a name at all.
fn check_distinct_names(graph: &Graph) -> Result<()> {
    for name in graph.names.iter().filter(|name| !name.bytes().all(|byte| byte.is_ascii_alphanumeric())) {
        if matches!(name, "-" | "--" | "---" | "<->" | "–" | "—" | "|" | ":" | "#") {
            return Err(ambiguity_error(format!(
                "`{name}` would be a vertex; write each edge as two names, and quote a name that has a space"
            )));
        }
        if name.starts_with(['[', '(']) && !name.contains([']', ')']) {
            return Err(ambiguity_error(format!(
                "`{name}` would be a vertex; write each edge as two names, without brackets around them"
            )));
        }
        let single_spaced = name
            .contains(char::is_whitespace)
            .then(|| String::from_iter(name.split_whitespace().flat_map(|word| [" ", word]).skip(1)));
        let variants = [
            name.strip_suffix(".0"),
            name.strip_circumfix('\'', '\''),
            name.split_once(" # ").map(|(prefix, _)| prefix),
            single_spaced.as_deref(),
        ];
        if let Some(other) =
            variants.into_iter().flatten().find(|&other| other != name && graph.names.find(other).is_some())
        {
            return Err(ambiguity_error(format!(
                "`{other}` and `{name}` would be two vertices; write each name in one way"
            )));
        }
    }
    Ok(())
}

/// Rejects two names that differ only in leading zeros, if all names are numbers.
fn check_distinct_numbers(graph: &Graph) -> Result<()> {
    /// Bounds the lookups for one name.
    const MAX_ZERO_COUNT: usize = 20;

    if !graph.names.iter().all(|name| classify_name(name) == NameShape::Number) {
        return Ok(());
    }
    for name in graph.names.iter() {
        let zero_count = name.bytes().take(MAX_ZERO_COUNT).take_while(|&byte| byte == b'0').count();
        if let Some(other) =
            (1..=zero_count).map(|start| &name[start..]).find(|other| graph.names.find(other).is_some())
        {
            return Err(ambiguity_error(format!(
                "`{other}` and `{name}` would be two vertices; write each number in one way, or quote every name \
                 that has a leading zero"
            )));
        }
    }
    Ok(())
}
