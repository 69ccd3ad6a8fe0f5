//! The progress bar.

use std::io::IsTerminal;
use std::sync::Arc;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::terminal::print_to_stderr;

/// A shorter run shows no bar.
const DISPLAY_DELAY: Duration = Duration::from_secs(1);

const STEP_COUNT: u64 = 1_000_000;

const TEMPLATE: &str = "{bar:36} {percent:>3}%  {elapsed} elapsed, about {eta} remaining";

/// A bar on standard error, if that is a terminal.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(is_quiet: bool) -> Self {
        let is_visible = !is_quiet && std::io::stderr().is_terminal();
        let bar = if is_visible { ProgressBar::new(STEP_COUNT) } else { ProgressBar::hidden() };
        Self(bar.with_style(ProgressStyle::with_template(TEMPLATE).expect("`TEMPLATE` is valid")))
    }

    /// The callback takes the completed fraction. There is none if the bar is hidden.
    pub fn make_progress_callback(&self) -> Option<Arc<dyn Fn(f64) + Send + Sync>> {
        if self.0.is_hidden() {
            return None;
        }
        let bar = self.0.clone();
        let start_time = Instant::now();
        Some(Arc::new(move |fraction| {
            if start_time.elapsed() >= DISPLAY_DELAY && !bar.is_finished() {
                bar.set_position((fraction * STEP_COUNT as f64) as u64);
            }
        }))
    }

    /// The callback prints a line above the bar.
    pub fn make_warning_callback(&self) -> Arc<dyn Fn(&str) + Send + Sync> {
        let bar = self.0.clone();
        Arc::new(move |line| {
            if bar.position() > 0 { bar.suspend(|| print_to_stderr(line)) } else { print_to_stderr(line) }
        })
    }

    /// Removes the bar permanently.
    pub fn finish(&self) {
        if !self.0.is_finished() {
            self.0.finish_and_clear();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.finish();
    }
}
