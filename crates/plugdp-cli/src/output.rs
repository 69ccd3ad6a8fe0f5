//! Buffered results on standard output, with warnings and progress on standard error.

use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use plugdp::{Board, Cell, Settings};
use serde::Serialize;

use crate::args::GlobalArgs;
use crate::error::CliError;
use crate::json::NumberedRecord;
use crate::progress::Progress;
use crate::terminal::print_to_stderr;

/// A write flushes the buffer if the last flush is at least this old.
const FLUSH_INTERVAL: Duration = Duration::from_millis(20);

pub struct Output {
    pub is_json: bool,
    pub use_colour: bool,
    /// The library settings, whose callbacks report to this output.
    pub settings: Settings,
    /// Set on all ranks of a cluster but the first, since every rank computes the same result.
    pub is_suppressed: bool,
    is_quiet: bool,
    /// The number, from 1, of the current board, if the input has several.
    input_number: Option<usize>,
    progress: Progress,
    stdout: BufWriter<StdoutLock<'static>>,
    /// Reused for each line. Serialising into a `Vec` takes a fifth fewer instructions than into `stdout`.
    json_buffer: Vec<u8>,
    last_flush_time: Option<Instant>,
    /// The first write error. Later writes are skipped, and [`Self::finish`] reports it.
    write_error: Option<io::Error>,
}

impl Output {
    pub fn new(args: &GlobalArgs) -> Self {
        let progress = Progress::new(args.quiet);
        Self {
            is_json: args.json,
            use_colour: io::stdout().is_terminal()
                && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            settings: Settings {
                threads: args.threads,
                memory: args.memory,
                sweep: args.sweep,
                progress: progress.make_progress_callback(),
                remark: (!args.quiet).then(|| progress.make_warning_callback()),
                ..Settings::default()
            },
            is_suppressed: false,
            is_quiet: args.quiet,
            input_number: None,
            progress,
            stdout: BufWriter::with_capacity(1 << 16, io::stdout().lock()),
            json_buffer: Vec::new(),
            last_flush_time: None,
            write_error: None,
        }
    }

    /// Labels subsequent JSON objects and warnings with `input_number`.
    pub fn set_input_number(&mut self, input_number: usize) {
        self.input_number = Some(input_number);
    }

    pub fn print(&mut self, text: &str) {
        self.write_bytes(text.as_bytes());
    }

    /// Prints `record` as one line.
    pub fn print_json(&mut self, record: &impl Serialize) {
        let mut line = std::mem::take(&mut self.json_buffer);
        line.clear();
        serde_json::to_writer(&mut line, &NumberedRecord { input: self.input_number, record })
            .expect("`record` serialises as a JSON object");
        line.push(b'\n');
        self.write_bytes(&line);
        self.json_buffer = line;
    }

    fn write_bytes(&mut self, bytes: &[u8]) {
        if self.write_error.is_some() || self.is_suppressed {
            return;
        }
        self.write_error = self.stdout.write_all(bytes).err();
        if self.last_flush_time.is_none_or(|time| time.elapsed() >= FLUSH_INTERVAL) {
            self.flush();
        }
    }

    /// Breaks if a write has failed, so that the caller stops producing results.
    pub fn check_writable(&self) -> ControlFlow<()> {
        if self.write_error.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Removes the progress bar, and writes the buffered results to standard output.
    pub fn flush(&mut self) {
        self.progress.finish();
        self.write_error = self.write_error.take().or(self.stdout.flush().err());
        self.last_flush_time = Some(Instant::now());
    }

    /// Prints `line` on standard error, after the results so far, unless `--quiet` is given.
    pub fn print_warning(&mut self, line: &str) {
        // Before the first result, a flush would only remove the progress bar.
        if self.last_flush_time.is_some() {
            self.flush();
        }
        if !self.is_quiet && !self.is_suppressed {
            let prefix = self.input_number.map_or_default(|number| format!("input {number}: "));
            print_to_stderr(&(prefix + line));
        }
    }

    /// Flushes, and reports a write error. A broken pipe is not one: the reader chose to stop.
    pub fn finish(mut self) -> Result<(), CliError> {
        self.flush();
        match self.write_error {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(CliError::invalid_input(format!("cannot write the answer to standard output: {error}")))
            }
            _ => Ok(()),
        }
    }
}

/// The coordinates of `cell`, or its name if `board` is a graph.
pub fn format_cell(cell: Cell, board: &Board) -> String {
    board.graph().map_or_else(|| cell.to_string(), |graph| graph.name(cell).to_owned())
}
