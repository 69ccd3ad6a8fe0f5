//! Accumulates a graph, within the limits on its size and memory.

use std::ops::Range;

use plugdp_core::error::{Error, Message, Parameter, Result};
use plugdp_core::graph::Vertex;
use plugdp_core::message;

use super::attributes::AttributeCollector;
use super::{parallel_edges, vertex_weights};
use crate::board::{Board, Graph};
use crate::parse::context::Context;
use crate::text::to_nfc;

/// The number of vertices or edges between two checks of the memory limit.
const MEMORY_CHECK_INTERVAL: usize = 1 << 10;

/// Every `token` parameter is a substring of the source, at which an error is reported.
pub struct GraphBuilder<'c, 'a> {
    pub context: &'c Context<'a>,
    pub graph: Graph,
    pub edge_attributes: AttributeCollector<'c>,
    pub vertex_attributes: AttributeCollector<'c>,
    /// Whether the format may list an edge from both ends, so that `a b` and `b a` are one edge.
    pub merges_mirrored_edges: bool,
    /// Whether the file declares that an edge is directed unless it says otherwise.
    pub is_directed_by_default: bool,
    /// Whether the edges so far are directed, in a format in which each can declare it.
    has_directed_edges: Option<bool>,
    /// The separator of the fields, which is evidence for the decimal mark.
    pub separator: Option<char>,
    /// The memory that the format's parser holds.
    pub parser_bytes: usize,
}

impl<'c, 'a> GraphBuilder<'c, 'a> {
    pub fn new(context: &'c Context<'a>) -> Self {
        Self {
            context,
            graph: Graph::default(),
            edge_attributes: AttributeCollector::new(context.options),
            vertex_attributes: AttributeCollector::new(context.options),
            merges_mirrored_edges: false,
            is_directed_by_default: false,
            has_directed_edges: None,
            separator: None,
            parser_bytes: 0,
        }
    }

    pub fn error_at(&self, token: &str, message: impl Into<Message>) -> Error {
        self.context.source.error_at(token, message)
    }

    pub fn ambiguity_at(&self, token: &str, message: impl Into<Message>) -> Error {
        self.context.source.ambiguity_at(token, message)
    }

    /// Records whether the edge at `token` is directed, which is `None` if it does not say. All edges must agree,
    /// unless the option `directed` overrides them.
    #[inline]
    pub fn record_direction(&mut self, is_directed: Option<bool>, token: &str) -> Result<()> {
        let is_directed = is_directed.unwrap_or(self.is_directed_by_default);
        if *self.has_directed_edges.get_or_insert(is_directed) == is_directed
            || self.context.options.directed.is_some()
        {
            return Ok(());
        }
        let message = message![
            format!(
                "this edge is {}directed, unlike those before it; write each undirected edge as two directed \
                 ones, or add ",
                if is_directed { "" } else { "un" }
            ),
            Parameter::Directed.with_flag(true),
            " or ",
            Parameter::Directed.with_flag(false),
            " to treat all alike"
        ];
        Err(self.ambiguity_at(token, message))
    }

    /// Returns the vertex called `name`, which is added if it is new.
    pub fn intern_vertex(&mut self, name: &str, token: &str) -> Result<Vertex> {
        let vertex_count = self.graph.vertex_count();
        let vertex = self.graph.names.intern(name);
        if vertex as usize == vertex_count {
            if let Some(character) =
                name.chars().find(|&character| !character.is_ascii_graphic() && is_invisible(character))
            {
                let code = u32::from(character);
                return Err(self.error_at(
                    token,
                    format!("this name has the invisible character U+{code:04X}; remove it"),
                ));
            }
            self.check_limits(vertex_count)?;
        }
        Ok(vertex)
    }

    /// Adds the vertex of a node element, whose `id` may have been written with character references.
    pub fn declare_vertex(&mut self, id: &str, token: &str) -> Result<Vertex> {
        let vertex_count = self.graph.vertex_count();
        let vertex = self.intern_vertex(&to_nfc(id), token)?;
        if vertex as usize != vertex_count {
            return Err(self.error_at(token, format!("an earlier node has the id `{id}`; give each its own")));
        }
        Ok(vertex)
    }

    pub fn find_declared_vertex(&self, id: &str, token: &str) -> Result<Vertex> {
        let vertex = self.graph.names.find(&to_nfc(id));
        vertex.ok_or_else(|| {
            self.error_at(token, format!("the graph has no vertex `{id}`; add a node with that id"))
        })
    }

    /// Adds a vertex for each of `numbers`, named by it.
    pub fn add_numbered_vertices(&mut self, numbers: Range<usize>) -> Result<()> {
        if numbers.len() > Board::MAX_CELLS {
            return Err(size_limit_error());
        }
        for number in numbers {
            let vertex = self.graph.names.intern(number.format_into(&mut std::fmt::NumBuffer::new()));
            self.check_limits(vertex as usize)?;
        }
        Ok(())
    }

    /// Adds vertices numbered from 1, as many as `count_token` says.
    pub fn declare_vertex_count(&mut self, count_token: &str) -> Result<()> {
        self.add_numbered_vertices(1..self.parse_count(count_token)?.saturating_add(1))
    }

    pub fn parse_count(&self, token: &str) -> Result<usize> {
        token.parse().map_err(|_| self.error_at(token, format!("`{token}` is not a whole number")))
    }

    /// Parses the number of a vertex, in a format that declares vertices from 1.
    pub fn parse_vertex_number(&self, token: &str) -> Result<Vertex> {
        let vertex_count = self.graph.vertex_count();
        match self.parse_count(token)? {
            number if (1..=vertex_count).contains(&number) => Ok(number as Vertex - 1),
            number => Err(self.error_at(
                token,
                format!("there is no vertex {number}; the header declares 1 to {vertex_count}"),
            )),
        }
    }

    /// Returns the index of the new edge.
    #[inline]
    pub fn add_edge(&mut self, endpoints: [Vertex; 2]) -> Result<usize> {
        let index = self.graph.edges.len();
        self.graph.edges.push(endpoints);
        self.check_limits(index)?;
        Ok(index)
    }

    /// Adds the edge between two vertex numbers, as [`Self::parse_vertex_number`] reads them.
    pub fn add_numbered_edge(&mut self, tokens: [&str; 2]) -> Result<usize> {
        self.add_edge([self.parse_vertex_number(tokens[0])?, self.parse_vertex_number(tokens[1])?])
    }

    /// Fails unless the count of `item_name` in the header at `token` is `actual_count`.
    pub fn check_declared_count(&self, token: &str, actual_count: usize, item_name: &str) -> Result<()> {
        if self.parse_count(token)? == actual_count {
            return Ok(());
        }
        Err(self.error_at(
            token,
            format!("this line says {token} {item_name}, but the file has {actual_count}; correct it"),
        ))
    }

    /// Records the coordinates of the next vertex, with `y` growing downwards. They are kept if all vertices have some.
    pub fn push_point(&mut self, point: Option<[f64; 2]>) {
        let point = point.filter(|point| point.iter().all(|coordinate| coordinate.abs() < 1e100));
        self.graph.points.extend(point.map(|point| point.map(f64::to_bits)));
    }

    #[inline]
    fn check_limits(&self, item_index: usize) -> Result<()> {
        if self.graph.vertex_count() > Board::MAX_CELLS || self.graph.edges.len() > Graph::MAX_EDGES {
            return Err(size_limit_error());
        }
        if item_index % MEMORY_CHECK_INTERVAL != MEMORY_CHECK_INTERVAL - 1 {
            return Ok(());
        }
        self.check_memory()
    }

    fn check_memory(&self) -> Result<()> {
        let attribute_bytes =
            self.edge_attributes.allocated_bytes() + self.vertex_attributes.allocated_bytes();
        // A buffer that doubles is briefly held twice, and the checks that follow parsing need arrays of their own.
        self.context
            .check_memory(self.parser_bytes + (self.graph.allocated_bytes() + attribute_bytes) * 3 / 2)
    }

    pub fn finish(self) -> Result<Graph> {
        let Self { context, mut graph, edge_attributes, vertex_attributes, separator, .. } = self;
        AttributeCollector::check_requested_column([&edge_attributes, &vertex_attributes])?;
        graph.edge_attributes = edge_attributes.finish(separator)?;
        graph.vertex_attributes = vertex_attributes.finish(separator)?;
        graph.is_directed =
            context.options.directed.or(self.has_directed_edges).unwrap_or(self.is_directed_by_default);
        if graph.points.len() != graph.vertex_count() {
            graph.points = Vec::new();
        }
        parallel_edges::resolve_parallel_edges(context, &mut graph, self.merges_mirrored_edges)?;
        if let Some(table) = &context.options.vertex_weights {
            graph.vertex_attributes = vertex_weights::parse_vertex_weights(table, context.options, &graph)?;
        }
        Ok(graph)
    }
}

fn size_limit_error() -> Error {
    let limit = format!("{} vertices and {} edges", Board::MAX_CELLS, Graph::MAX_EDGES);
    Error::too_large(format!("too large: the limit is {limit}; use a smaller graph"))
}

/// Such a character makes two vertices of one name, or is interpreted by a terminal.
fn is_invisible(character: char) -> bool {
    (character.is_control() && character != '\t')
        || matches!(character, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}')
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
