//! Argument groups that several subcommands share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use plugdp::{Device, DeviceSpec, Family, Format, Lattice, ParallelEdges, Statistic, Sweep, Wrap};

use crate::value_parsers::{enum_value_parser, parse_columns, parse_library_value, parse_memory};

#[derive(Args)]
pub struct CountQueryArgs {
    /// Count modulo M, any integer from 1 to 2^63
    #[arg(long = "mod", value_name = "M")]
    pub modulus: Option<u64>,
    /// Count each size separately, in lines of `size count`
    #[arg(long)]
    pub by_size: bool,
    /// Count each combination of these statistics separately, in lines of `value... count`
    #[arg(long, value_name = "STATISTIC,...", value_delimiter = ',', conflicts_with = "by_size")]
    #[arg(value_parser = enum_value_parser(&Statistic::NAMES), ignore_case = true)]
    pub by: Vec<Statistic>,
    /// Count on `cpu`, on `gpu`, or on one of several GPUs such as `gpu:1`
    #[arg(long, value_parser = parse_library_value::<DeviceSpec>, default_value = "cpu")]
    device: DeviceSpec,
    /// The limit on the GPU's memory, such as 6G [default: nearly all that is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    device_memory: Option<u64>,
    #[command(flatten)]
    pub problem: ProblemArgs,
}

impl CountQueryArgs {
    pub fn open_device(&self) -> plugdp::Result<Option<Arc<dyn Device>>> {
        self.device.open(self.device_memory)
    }
}

#[derive(Args)]
pub struct RenderArgs {
    /// Also render the result to this SVG file
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    /// Also write the result to this Graphviz DOT file
    #[arg(long, value_name = "FILE")]
    pub dot: Option<PathBuf>,
    #[command(flatten)]
    pub problem: ProblemArgs,
}

#[derive(Args)]
pub struct ProblemArgs {
    /// The family of solutions
    #[arg(value_parser = enum_value_parser(Family::NAMES), ignore_case = true)]
    pub family: Family,
    #[command(flatten)]
    pub board: BoardArgs,

    /// Use every open cell
    #[arg(long, help_heading = "Constraints")]
    pub cover: bool,
    /// Use this cell: row,col from 0, a corner such as top-left, or a vertex name (repeatable)
    #[arg(long, value_name = "CELL", help_heading = "Constraints")]
    pub require: Vec<String>,
    /// Do not use this cell (repeatable)
    #[arg(long, value_name = "CELL", help_heading = "Constraints")]
    pub forbid: Vec<String>,
    /// Use this edge, such as 0,0:0,1 (repeatable)
    #[arg(long, value_name = "CELL:CELL", help_heading = "Constraints")]
    pub require_edge: Vec<String>,
    /// Do not use this edge (repeatable)
    #[arg(long, value_name = "CELL:CELL", help_heading = "Constraints")]
    pub forbid_edge: Vec<String>,
    /// A count that holds everywhere: of edges for degree and face, of tiles for tile, or of cells for neighborhood,
    /// row, col and a window such as 2x2. A range is 3, 1..3, ..3, 1.., odd, even, or several with commas (repeatable)
    #[arg(long, value_name = "SCOPE=RANGE", help_heading = "Constraints")]
    pub each: Vec<String>,
    /// Use every edge between two cells of one component
    #[arg(long, help_heading = "Constraints")]
    pub induced: bool,
    /// A file with a constraint on listed cells and edges on each line, in JSON (repeatable)
    #[arg(long, value_name = "FILE", help_heading = "Constraints")]
    pub constraints: Vec<PathBuf>,
    /// The minimum size of a solution: in edges, tiles, components for partition, or cells for cells, independent and region
    #[arg(long, value_name = "N", help_heading = "Constraints")]
    pub min_size: Option<usize>,
    /// The maximum size of a solution
    #[arg(long, value_name = "N", help_heading = "Constraints")]
    pub max_size: Option<usize>,
    /// The minimum weight of a solution: the sum over its cells and edges, or its size if they have no weights
    #[arg(long, value_name = "W", allow_negative_numbers = true, help_heading = "Constraints")]
    pub min_weight: Option<String>,
    /// The maximum weight of a solution
    #[arg(long, value_name = "W", allow_negative_numbers = true, help_heading = "Constraints")]
    pub max_weight: Option<String>,

    /// The number of components, for edges, forest, partition, loops and cells
    #[arg(long, value_name = "RANGE", help_heading = "Components")]
    pub components: Option<String>,
    /// A root; each component has exactly one (repeatable)
    #[arg(long, value_name = "CELL", help_heading = "Components")]
    pub root: Vec<String>,
    /// Use this cell, in one component with the others given (repeatable)
    #[arg(long, value_name = "CELL", help_heading = "Components")]
    pub connect: Vec<String>,
    /// The number of cells in each component
    #[arg(long, value_name = "RANGE", help_heading = "Components")]
    pub component_size: Option<String>,
    /// The sum of the cell weights in each component; its bounds may be decimals
    #[arg(long, value_name = "RANGE", help_heading = "Components")]
    pub component_weight: Option<String>,

    /// Count a solution as the product of the weights of its cells and edges
    #[arg(long, help_heading = "Multiplicative weights")]
    pub weighted: bool,
    /// Multiply by X for each unit of a solution's size
    #[arg(long, value_name = "X", allow_hyphen_values = true, help_heading = "Multiplicative weights")]
    pub fugacity: Option<String>,
    /// Multiply by Q for each component of a solution
    #[arg(long, value_name = "Q", allow_hyphen_values = true, help_heading = "Multiplicative weights")]
    pub component_fugacity: Option<String>,

    /// path: the start, or if repeated, the set of possible starts
    #[arg(long, value_name = "CELL", help_heading = "Family options")]
    pub start: Vec<String>,
    /// path: the end, or if repeated, the set of possible ends
    #[arg(long, value_name = "CELL", help_heading = "Family options")]
    pub end: Vec<String>,
    /// path: a cell to visit, in the order given (repeatable)
    #[arg(long, value_name = "CELL", help_heading = "Family options")]
    pub via: Vec<String>,
    /// links: two cells to connect, such as 0,0:2,3 (repeatable)
    #[arg(long, value_name = "CELL:CELL", help_heading = "Family options")]
    pub pair: Vec<String>,
    /// loops: the exact number of loops
    #[arg(long, value_name = "K", help_heading = "Family options")]
    pub loops: Option<usize>,
    /// loops: forbid nested loops
    #[arg(long, help_heading = "Family options")]
    pub no_nesting: bool,
    /// tiling: comma-separated files of shapes and names: monomino, domino, tromino, tetromino, pentomino, soma,
    /// one shape such as l-tromino or x-pentomino, or a rectangle such as 2x2 [default: domino]
    #[arg(long, value_name = "TILES", help_heading = "Family options")]
    pub tiles: Option<PathBuf>,
    /// tiling: do not rotate or reflect the tiles
    #[arg(long, help_heading = "Family options")]
    pub fixed: bool,
    /// tiling: how many times a shape is placed, such as monomino=..2; see also --each tile=RANGE (repeatable)
    #[arg(long, value_name = "NAME=RANGE", help_heading = "Family options")]
    pub tile_count: Vec<String>,
    /// coloring: the number of colors
    #[arg(long, value_name = "Q", help_heading = "Family options")]
    pub colors: Option<usize>,
}

impl ProblemArgs {
    /// The arguments that may name an input file.
    pub fn input_paths(&self) -> impl Iterator<Item = &Path> {
        [Some(&*self.board.input), self.board.vertex_weights.as_deref()]
            .into_iter()
            .flatten()
            .chain(self.list_tile_sources())
            .chain(self.constraints.iter().map(PathBuf::as_path))
    }

    /// Each name or file in `--tiles`. The name of a file may contain commas if it stands alone.
    pub fn list_tile_sources(&self) -> Vec<&Path> {
        let Some(argument) = self.tiles.as_deref() else { return Vec::new() };
        match argument.to_str() {
            Some(text) if !argument.exists() => {
                text.split(',').map(|source| Path::new(source.trim())).collect()
            }
            _ => vec![argument],
        }
    }

    pub fn count_stdin_inputs(&self) -> usize {
        self.input_paths().filter(|&path| path == "-").count()
    }
}

#[derive(Args)]
pub struct BoardArgs {
    /// A size in cells (RxC, or RxCxL for a box), a file with a map, a grid of
    /// weights or a graph, or - for standard input
    pub input: PathBuf,

    /// The adjacency of cells
    #[arg(long, default_value = "square", value_parser = enum_value_parser(&Lattice::NAMES))]
    #[arg(ignore_case = true, help_heading = "Board")]
    pub lattice: Lattice,
    /// Make the first and last columns adjacent (cols), or also the first and last rows (both)
    #[arg(long, default_value = "none", value_parser = enum_value_parser(&Wrap::NAMES))]
    #[arg(ignore_case = true, help_heading = "Board")]
    pub wrap: Wrap,
    /// The format of the input file [default: detected]
    #[arg(long, value_parser = enum_value_parser(&Format::NAMES), ignore_case = true, help_heading = "Board")]
    pub format: Option<Format>,
    /// The map symbols for an open cell, instead of `.`
    #[arg(long, value_name = "SYMBOLS", allow_hyphen_values = true, help_heading = "Board")]
    pub open: Option<String>,
    /// The map symbols for a blocked cell, instead of `#`, or `none`; in a grid, the value of a blocked cell
    #[arg(long, value_name = "SYMBOLS", allow_hyphen_values = true, help_heading = "Board")]
    pub blocked: Option<String>,
    /// The map symbols for a required cell, instead of `o`; in a grid, the value of a required cell
    #[arg(long, value_name = "SYMBOLS", allow_hyphen_values = true, help_heading = "Board")]
    pub required: Option<String>,

    /// The endpoint columns of an edge table, by name or by number from 1
    #[arg(long, value_name = "A,B", value_parser = parse_columns, help_heading = "Tables and graphs")]
    pub columns: Option<[String; 2]>,
    /// The column, key or attribute with the weights or probabilities, or `none` [default: detected by name]
    #[arg(long, value_name = "NAME", help_heading = "Tables and graphs")]
    pub weight: Option<String>,
    /// The first line is a header, a title or the size
    #[arg(long, conflicts_with = "no_header", help_heading = "Tables and graphs")]
    pub header: bool,
    /// The first line is data
    #[arg(long, help_heading = "Tables and graphs")]
    pub no_header: bool,
    /// Each edge leads only from its first endpoint to its second [default: as the file declares]
    #[arg(long, conflicts_with = "no_directed", help_heading = "Tables and graphs")]
    pub directed: bool,
    /// Ignore the directions that the file declares
    #[arg(long, help_heading = "Tables and graphs")]
    pub no_directed: bool,
    /// Whether repeated edges are distinct or merged
    #[arg(long, value_name = "MODE", value_parser = enum_value_parser(&ParallelEdges::NAMES))]
    #[arg(ignore_case = true, help_heading = "Tables and graphs")]
    pub parallel_edges: Option<ParallelEdges>,
    /// A table with the name and the weight of each vertex
    #[arg(long, value_name = "FILE", help_heading = "Tables and graphs")]
    pub vertex_weights: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct GlobalArgs {
    /// Print JSON, one object per line, with counts as strings
    #[arg(long, global = true)]
    pub json: bool,
    /// The maximum number of threads [default: one per core]
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// The memory limit, such as 500M or 8G [default: 90% of the available memory]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_memory)]
    pub memory: Option<u64>,
    /// Print only results and errors
    #[arg(long, short, global = true)]
    pub quiet: bool,
    /// Force a sweep back end; counts do not depend on it [default: the fastest]
    #[arg(long, global = true, value_parser = enum_value_parser(&Sweep::NAMES), ignore_case = true)]
    pub sweep: Option<Sweep>,
}
