//! Handlers for Ctrl-C, SIGTERM and SIGHUP.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use crate::error::ExitStatus;
use crate::judge;
use crate::terminal::print_to_stderr;

/// Initialised only by a count that has a checkpoint.
static CANCEL_FLAG: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// If installation fails, signals keep their default action, which also terminates the process.
pub fn install_signal_handlers(is_quiet: bool) {
    #[cfg(not(unix))]
    let _ = ctrlc::set_handler(move || handle_signal(true, is_quiet));
    #[cfg(unix)]
    let _ = spawn_signal_thread(is_quiet);
}

#[cfg(unix)]
fn spawn_signal_thread(is_quiet: bool) -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use std::io::IsTerminal;

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    // A handler for SIGHUP would defeat `nohup`, under which standard error is never a terminal.
    if std::io::stderr().is_terminal() {
        signals.add_signal(SIGHUP)?;
    }
    std::thread::Builder::new().spawn(move || {
        for signal in signals.forever() {
            handle_signal(signal == SIGINT, is_quiet);
        }
    })?;
    Ok(())
}

fn handle_signal(is_ctrl_c: bool, is_quiet: bool) {
    if let Some(cancel_flag) = CANCEL_FLAG.get() {
        let is_first_signal = !cancel_flag.swap(true, Relaxed);
        if is_first_signal && !is_quiet {
            print_to_stderr("stopping to save the checkpoint; press Ctrl-C to quit without saving");
        }
        // Schedulers and `timeout` send SIGTERM both to the process and to its group, so a repeat is not a request
        // to abort the save.
        if is_first_signal || !is_ctrl_c {
            return;
        }
    }
    judge::kill_running_program();
    // This is faster than unwinding and freeing gigabytes, and leaves the progress bar on the screen.
    std::process::exit(ExitStatus::Interrupted.to_code().into())
}

/// After this call, the first signal only sets the returned flag.
pub fn defer_interrupt() -> Arc<AtomicBool> {
    // With SIGXFSZ handled, a file size limit fails the save, as a full disk does, instead of killing the process.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    CANCEL_FLAG.get_or_init(Arc::default).clone()
}
