//! Builds the library's problems from the arguments and the files that they name.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use plugdp::{
    Board, Constraint, Family, Format, MapFormat, Problem, ProblemSpec, TileSpec, Tiles, VertexWeights,
};

use crate::args::{BoardArgs, ProblemArgs};
use crate::error::{CliError, ExitStatus};
use crate::output::Output;

/// How a subcommand handles a file of several boards.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Batching {
    /// Each result has a fixed number of lines, so results are concatenated.
    Plain,
    /// A heading precedes each result.
    Labelled,
    /// Such a file is an error, because this flag has one file or result for the whole run.
    RejectedBy(&'static str),
}

/// Calls `run_query` on the problem of each board in the input.
pub fn for_each_problem(
    args: &ProblemArgs,
    batching: Batching,
    output: &mut Output,
    mut run_query: impl FnMut(Problem, &mut Output) -> Result<(), CliError>,
) -> Result<(), CliError> {
    if args.count_stdin_inputs() > 1 {
        return Err(CliError::invalid_input(
            "two inputs are `-`, and standard input can be only one; give a file",
        ));
    }
    let load_tile_set = |source| load_tiles(source).map(TileSpec::Parsed);
    let tile_sets = args.list_tile_sources().into_iter().map(load_tile_set).collect::<Result<_, _>>()?;
    let spec = ProblemSpec {
        cover: args.cover,
        require: args.require.clone(),
        start: args.start.clone(),
        end: args.end.clone(),
        via: args.via.clone(),
        directed: args.board.directed,
        loops: args.loops,
        no_nesting: args.no_nesting,
        tiles: args.tiles.is_some().then_some(TileSpec::Union(tile_sets)),
        tile_count: args.tile_count.clone(),
        fixed: args.fixed,
        colors: args.colors,
        min_size: args.min_size,
        max_size: args.max_size,
        min_weight: args.min_weight.clone(),
        max_weight: args.max_weight.clone(),
        forbid: args.forbid.clone(),
        each: args.each.clone(),
        induced: args.induced,
        components: args.components.clone(),
        root: args.root.clone(),
        connect: args.connect.clone(),
        component_size: args.component_size.clone(),
        component_weight: args.component_weight.clone(),
        weighted: args.weighted,
        fugacity: args.fugacity.clone(),
        component_fugacity: args.component_fugacity.clone(),
        constraints: load_constraints(&args.constraints, output.settings.memory)?,
        ..ProblemSpec::default()
    };
    for_each_board(&args.board, args.family, batching, output, |board, output| {
        // Where a pair splits depends on the vertex names of each board.
        let split_pairs = |texts: &[String]| {
            texts.iter().map(|text| ProblemSpec::split_pair(&board, text)).collect::<plugdp::Result<_>>()
        };
        let spec = ProblemSpec {
            pairs: split_pairs(&args.pair)?,
            require_edge: split_pairs(&args.require_edge)?,
            forbid_edge: split_pairs(&args.forbid_edge)?,
            ..spec.clone()
        };
        run_query(build_problem(args.family, board, spec, output)?, output)
    })
}

/// Builds the problem with the settings of `output`, and warns of vertex names that are probably typos.
pub fn build_problem(
    family: Family,
    board: Board,
    spec: ProblemSpec,
    output: &mut Output,
) -> Result<Problem, CliError> {
    let problem = Problem::from_spec(family, board, spec)?;
    if let Some([first, second]) = find_case_variants(problem.board()) {
        output.print_warning(&format!("{first:?} and {second:?} differ in case, so they are two vertices"));
    }
    Ok(problem.settings(output.settings.clone()))
}

/// Two vertex names of three bytes or more that differ only in letter case.
fn find_case_variants(board: &Board) -> Option<[&str; 2]> {
    let graph = board.graph()?;
    let names =
        (0..board.sides()[0]).map(|vertex| graph.name((vertex, 0).into())).filter(|name| name.len() > 2);
    if !names.clone().any(|name| name.contains(char::is_uppercase)) {
        return None;
    }
    // Hashes take far less memory than a lower-case copy of every name.
    let hasher = RandomState::new();
    let hash_name = |name: &str| hasher.hash_one(name.to_lowercase());
    let mut hashes = Vec::from_iter(names.clone().map(hash_name));
    hashes.sort_unstable();
    let &[repeated_hash, _] = hashes.array_windows().find(|[first, second]| first == second)?;
    let mut variants = names.filter(|name| hash_name(name) == repeated_hash);
    Some([variants.next()?, variants.next()?])
}

/// Calls `run_query` on each board of the input. `family` determines whether map symbols are terminals.
pub fn for_each_board(
    args: &BoardArgs,
    family: Family,
    batching: Batching,
    output: &mut Output,
    mut run_query: impl FnMut(Board, &mut Output) -> Result<(), CliError>,
) -> Result<(), CliError> {
    let format = build_map_format(args, family, output.settings.memory)?;
    if let Some(board) = format.parse_size(&args.input.to_string_lossy())? {
        return run_query(board.wrap(args.wrap), output);
    }
    let name = format_input_name(&args.input);
    // The library rejects a text above the memory limit, so no more than that is read.
    let max_bytes =
        format.memory.map_or(MapFormat::MAX_BYTES, |limit| MapFormat::MAX_BYTES.min(limit as usize));
    let bytes =
        read_file(&args.input, max_bytes, "give a size such as 6x8, a map file, or - for standard input")?;
    let boards = format.read_all(&bytes).map_err(|error| error.in_file(&name))?;
    let board_count = boards.len();
    let boards = boards.map(|board| match board {
        Ok(board) => Ok(board.wrap(args.wrap).in_file(&name)),
        Err(error) => Err(error.in_file(&name)),
    });
    if board_count == 1 {
        // The text is freed before the query, which may need its memory.
        let boards = Vec::from_iter(boards);
        drop(bytes);
        return boards.into_iter().try_for_each(|board| run_query(board?, output));
    }
    run_batch(boards, board_count, &name, batching, output, run_query)
}

/// Calls `run_query` on each of the `board_count` items of `boards`, which come from the file `name`.
pub fn run_batch<T>(
    mut boards: impl Iterator<Item = plugdp::Result<T>>,
    board_count: usize,
    name: &str,
    batching: Batching,
    output: &mut Output,
    mut run_query: impl FnMut(T, &mut Output) -> Result<(), CliError>,
) -> Result<(), CliError> {
    if board_count == 1 {
        return boards.try_for_each(|board| run_query(board?, output));
    }
    if let Batching::RejectedBy(flag) = batching {
        return Err(CliError::invalid_input(format!(
            "{name} holds {board_count} inputs, and {flag} takes one; split the file"
        )));
    }

    let mut unsolved_count = 0;
    for (board, input_number) in boards.zip(1..) {
        let board = board?;
        output.set_input_number(input_number);
        if batching == Batching::Labelled && !output.is_json {
            let separator = if input_number > 1 { "\n" } else { "" };
            output.print(&format!("{separator}# input {input_number}\n"));
        }
        if output.check_writable().is_break() {
            break;
        }
        let Err(error) = run_query(board, output) else { continue };
        if error.status != ExitStatus::NoSolution {
            return Err(CliError { message: format!("input {input_number}: {}", error.message), ..error });
        }
        output.print_warning(&error.message);
        unsolved_count += 1;
    }
    if unsolved_count > 0 {
        let message = format!("{unsolved_count} of {board_count} inputs have no solution");
        return Err(CliError { status: ExitStatus::NoSolution, message });
    }
    Ok(())
}

fn build_map_format(args: &BoardArgs, family: Family, memory: Option<u64>) -> Result<MapFormat, CliError> {
    Ok(MapFormat {
        symbols: false,
        format: args.format.unwrap_or(Format::of_path(&args.input)),
        open: args.open.clone(),
        blocked: args.blocked.clone(),
        required: args.required.clone(),
        terminals: family == Family::Links,
        lattice: args.lattice,
        columns: args.columns.clone(),
        weight: args.weight.clone(),
        header: (args.header || args.no_header).then_some(args.header),
        directed: (args.directed || args.no_directed).then_some(args.directed),
        parallel_edges: args.parallel_edges,
        vertex_weights: args.vertex_weights.as_deref().map(load_vertex_weights).transpose()?,
        memory,
    })
}

fn load_constraints(paths: &[PathBuf], memory: Option<u64>) -> Result<Vec<Constraint<String>>, CliError> {
    let mut constraints = Vec::new();
    let mut byte_count = 0;
    for path in paths {
        let bytes =
            read_file(path, Constraint::MAX_FILE_BYTES, "give a file with a JSON constraint on each line")?;
        // A longer file has an error of its own.
        byte_count += if bytes.len() <= Constraint::MAX_FILE_BYTES { bytes.len() } else { 0 };
        Constraint::check_file_memory(byte_count, memory)?;
        constraints.extend(Constraint::read_all(&bytes, &format_input_name(path))?);
    }
    Ok(constraints)
}

fn load_vertex_weights(path: &Path) -> Result<VertexWeights, CliError> {
    let hint = "give a table of vertices and weights";
    Ok(parse_file(path, MapFormat::MAX_BYTES, hint, VertexWeights::read)?.in_file(format_input_name(path)))
}

/// Tile names take precedence over file names, as sizes do for boards.
fn load_tiles(argument: &Path) -> Result<Tiles, CliError> {
    match argument.to_string_lossy().parse() {
        Err(_) if argument == "-" || argument.exists() => {
            parse_file(argument, Tiles::MAX_BYTES, "give tile names, or a file of shapes", Tiles::read)
        }
        result => Ok(result?),
    }
}

/// Calls `parse` on the result of [`read_file`], and adds the file name to its error.
pub fn parse_file<T>(
    path: &Path,
    max_bytes: usize,
    hint: &str,
    parse: impl Fn(&[u8]) -> plugdp::Result<T>,
) -> Result<T, CliError> {
    let bytes = read_file(path, max_bytes, hint)?;
    Ok(parse(&bytes).map_err(|error| error.in_file(format_input_name(path)))?)
}

/// Reads up to `max_bytes + 1` bytes, so the caller can detect an oversized file. `hint` ends the error message.
pub fn read_file(path: &Path, max_bytes: usize, hint: &str) -> Result<Vec<u8>, CliError> {
    let mut bytes = Vec::new();
    match open_input(path).and_then(|source| source.take(max_bytes as u64 + 1).read_to_end(&mut bytes)) {
        Ok(_) => Ok(bytes),
        Err(error) => {
            Err(CliError::invalid_input(format!("cannot read {}: {error}; {hint}", format_input_name(path))))
        }
    }
}

fn open_input(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

pub fn format_input_name(path: &Path) -> String {
    if path == "-" { "<stdin>".into() } else { path.display().to_string() }
}
