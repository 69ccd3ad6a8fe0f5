//! The objects that `--json` prints. Fields are serialised in order, and counts are strings.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fmt::Display;

use plugdp::{
    BigUint, Board, Cell, Combined, CountTable, Family, Forecast, Heat, Importance, Recurrence, Reliability,
    Solution, Statistic, TracedStep, WideFloat,
};
use serde::ser::SerializeMap;
use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

/// A number with exactly the digits that it displays, which an `f64` may not hold. An infinity becomes `null`.
#[derive(Serialize)]
struct Number(Option<Box<RawValue>>);

impl Number {
    fn new(number: impl Display) -> Self {
        Self(RawValue::from_string(number.to_string()).ok())
    }
}

/// `[row, col]`, `[row, col, layer]` in a box, or the vertex name on a graph.
#[derive(Serialize)]
#[serde(untagged)]
enum CellValue<'a> {
    Planar(usize, usize),
    Spatial(usize, usize, usize),
    Vertex(&'a str),
}

fn make_cell_encoder<'a>(board: &'a Board) -> impl Fn(Cell) -> CellValue<'a> + Copy {
    let graph = board.graph();
    let [_, _, layer_count] = board.sides();
    move |cell| match graph {
        Some(graph) => CellValue::Vertex(graph.name(cell)),
        None if layer_count > 1 => CellValue::Spatial(cell.row, cell.col, cell.layer),
        None => CellValue::Planar(cell.row, cell.col),
    }
}

/// Prefixes the fields of `record` with the number of its board, if the input has several.
#[derive(Serialize)]
pub struct NumberedRecord<T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<usize>,
    #[serde(flatten)]
    pub record: T,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CountRecord {
    Count(String),
    BySize(BTreeMap<usize, String>),
    By(Vec<RowRecord>),
}

impl CountRecord {
    pub fn new(counts: &Combined<impl Display>) -> Self {
        match counts {
            Combined::Count(count) => Self::Count(count.to_string()),
            Combined::BySize(counts) => {
                Self::BySize(counts.iter().map(|(&size, count)| (size, count.to_string())).collect())
            }
            Combined::By { statistics, counts } => Self::By(RowRecord::list(statistics, counts)),
        }
    }
}

/// A row of a table: the value of each statistic under its name, and then the count.
pub struct RowRecord {
    values: Vec<(Statistic, Number)>,
    count: String,
}

impl RowRecord {
    fn list(statistics: &[Statistic], table: &CountTable<impl Display>) -> Vec<Self> {
        let rows = table.iter().map(|(values, count)| Self {
            values: statistics.iter().copied().zip(values.iter().map(Number::new)).collect(),
            count: count.to_string(),
        });
        rows.collect()
    }
}

impl Serialize for RowRecord {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for (statistic, value) in &self.values {
            map.serialize_entry(&statistic.to_string(), value)?;
        }
        map.serialize_entry("count", &self.count)?;
        map.end()
    }
}

#[derive(Serialize)]
pub struct TermRecord {
    pub n: usize,
    #[serde(flatten)]
    pub counts: CountRecord,
}

#[derive(Serialize)]
pub struct RecurrenceRecord {
    coefficients: Vec<String>,
    valid_from: usize,
    generating_function: String,
}

impl RecurrenceRecord {
    pub fn new(recurrence: &Recurrence) -> Self {
        Self {
            coefficients: recurrence.coefficients.iter().map(ToString::to_string).collect(),
            valid_from: recurrence.valid_from,
            generating_function: recurrence.generating_function(),
        }
    }
}

#[derive(Serialize)]
pub struct TraceStepRecord<'a> {
    cell: [usize; 2],
    states: Vec<TraceState<'a>>,
}

#[derive(Serialize)]
struct TraceState<'a> {
    plugs: &'a str,
    note: &'a str,
    count: String,
}

impl<'a> TraceStepRecord<'a> {
    pub fn new(step: &'a TracedStep) -> Self {
        let states = step.states.iter().map(|state| TraceState {
            plugs: &state.plugs,
            note: &state.note,
            count: state.count.to_string(),
        });
        Self { cell: [step.cell.row, step.cell.col], states: states.collect() }
    }
}

#[derive(Serialize)]
pub struct ForecastRecord {
    #[serde(skip_serializing_if = "Option::is_none")]
    solver: Option<&'static str>,
    width: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    joins: Option<usize>,
    states: Number,
    memory_bytes: Number,
    seconds: Number,
    basis: String,
    residue_bits: Option<u32>,
    passes: usize,
    fits: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    device_memory_bytes: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    residues_per_sweep: Option<usize>,
}

impl ForecastRecord {
    pub fn new(forecast: &Forecast) -> Self {
        Self {
            solver: forecast.solver,
            width: forecast.width,
            joins: Some(forecast.joins).filter(|&count| count > 0),
            states: Number::new(format_args!("{:.0}", forecast.states)),
            memory_bytes: Number::new(format_args!("{:.0}", forecast.memory_bytes)),
            seconds: Number::new(format_args!("{:.4}", forecast.seconds)),
            basis: forecast.basis.to_string(),
            residue_bits: forecast.residue_bits,
            passes: forecast.passes,
            fits: forecast.fits,
            device_memory_bytes: forecast
                .device_memory_bytes
                .map(|bytes| Number::new(format_args!("{bytes:.0}"))),
            residues_per_sweep: forecast.device_memory_bytes.map(|_| forecast.residues_per_sweep),
        }
    }
}

#[derive(Serialize)]
pub struct ReliabilityRecord<'a> {
    connected: Number,
    cut: Number,
    #[serde(skip_serializing_if = "Option::is_none")]
    importance: Option<Vec<(CellValue<'a>, CellValue<'a>, Number)>>,
}

impl<'a> ReliabilityRecord<'a> {
    pub fn new(reliability: &Reliability, importance: Option<&Importance>, board: &'a Board) -> Self {
        let encode_cell = make_cell_encoder(board);
        let encode_edge = |&([a, b], importance): &([Cell; 2], WideFloat)| {
            (encode_cell(a), encode_cell(b), Number::new(importance))
        };
        Self {
            connected: Number::new(reliability.connected_wide),
            cut: Number::new(reliability.cut_wide),
            importance: importance.map(|importance| importance.edges.iter().map(encode_edge).collect()),
        }
    }
}

/// The JSON of each cell of a board. Copying it is several times faster than formatting it for each solution.
pub struct CellTexts<'a> {
    board: &'a Board,
    sides: [usize; 3],
    /// In row-major order, and filled on first use.
    texts: Vec<OnceCell<Box<RawValue>>>,
}

impl<'a> CellTexts<'a> {
    pub fn new(board: &'a Board) -> Self {
        let sides = board.sides();
        Self { board, sides, texts: vec![OnceCell::new(); sides.iter().product()] }
    }

    fn get_text(&self, cell: Cell) -> &RawValue {
        let encode = || to_raw_value(&make_cell_encoder(self.board)(cell)).expect("a cell serialises");
        self.texts[cell.to_row_major_index(self.sides)].get_or_init(encode)
    }
}

/// Serialises a part of a solution without copying it.
struct WithTexts<'a, T: ?Sized>(&'a T, &'a CellTexts<'a>);

impl Serialize for WithTexts<'_, [Cell]> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|&cell| self.1.get_text(cell)))
    }
}

impl<T: AsRef<[Cell]>> Serialize for WithTexts<'_, Vec<T>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|cells| WithTexts(cells.as_ref(), self.1)))
    }
}

fn serialize_components<S: Serializer>(
    &WithTexts(solution, texts): &WithTexts<Solution>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut sequence = serializer.serialize_seq(None)?;
    let mut result = Ok(());
    solution.for_each_component(|cells| {
        if result.is_ok() {
            result = sequence.serialize_element(&WithTexts(cells, texts));
        }
    });
    result.and_then(|()| sequence.end())
}

#[derive(Serialize)]
pub struct SolutionRecord<'a> {
    weight: Number,
    cells: WithTexts<'a, [Cell]>,
    edges: WithTexts<'a, Vec<[Cell; 2]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    edge_ids: Option<&'a [usize]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tiles: Option<WithTexts<'a, Vec<Vec<Cell>>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    colors: Option<&'a [u32]>,
    #[serde(serialize_with = "serialize_components")]
    components: WithTexts<'a, Solution>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ties: Option<String>,
}

impl<'a> SolutionRecord<'a> {
    pub fn new(solution: &'a Solution, texts: &'a CellTexts, family: Family, ties: Option<&BigUint>) -> Self {
        Self {
            weight: Number::new(solution.weight),
            cells: WithTexts(&solution.cells, texts),
            edges: WithTexts(&solution.edges, texts),
            edge_ids: texts.board.graph().map(|_| &solution.edge_ids[..]),
            tiles: (family == Family::Tiling).then_some(WithTexts(&solution.tiles, texts)),
            colors: (family == Family::Coloring).then_some(&solution.colors),
            components: WithTexts(solution, texts),
            ties: ties.map(ToString::to_string),
        }
    }
}

#[derive(Serialize)]
pub struct OrderRecord<'a> {
    order: Vec<CellValue<'a>>,
}

impl<'a> OrderRecord<'a> {
    pub fn new(order: &[Cell], board: &'a Board) -> Self {
        Self { order: order.iter().copied().map(make_cell_encoder(board)).collect() }
    }
}

#[derive(Serialize)]
pub struct HeatRecord<'a> {
    cells: Vec<(CellValue<'a>, Number)>,
    edges: Vec<(CellValue<'a>, CellValue<'a>, Number)>,
}

impl<'a> HeatRecord<'a> {
    pub fn new(heat: &Heat, board: &'a Board) -> Self {
        let encode_cell = make_cell_encoder(board);
        let encode_marginal = |marginal: f64| Number::new(format_args!("{marginal:?}"));
        let cells = heat.cells.iter().map(|&(cell, marginal)| (encode_cell(cell), encode_marginal(marginal)));
        let edges = heat.edges.iter().map(|&([source, target], marginal)| {
            (encode_cell(source), encode_cell(target), encode_marginal(marginal))
        });
        Self { cells: cells.collect(), edges: edges.collect() }
    }
}
