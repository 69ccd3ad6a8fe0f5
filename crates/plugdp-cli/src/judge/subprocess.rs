//! Runs the program under test once, and kills its process group afterwards.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

const MAX_CAPTURED_BYTES: u64 = 1 << 20;

const MIN_POLL_INTERVAL: Duration = Duration::from_micros(200);

/// A descendant that left the process group could keep the pipes open indefinitely.
const PIPE_CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

/// Shared with the signal handler, because Ctrl-C does not reach the program's own process group.
static RUNNING_PROGRAM: Mutex<Option<Child>> = Mutex::new(None);

pub struct ProgramOutput {
    /// `None` after a timeout.
    pub status: Option<ExitStatus>,
    pub stdout: String,
    pub stderr: String,
}

/// What happens to a pipe after [`MAX_CAPTURED_BYTES`].
#[derive(PartialEq)]
enum Overflow {
    /// The pipe is closed, which stops a program that prints in an infinite loop.
    Close,
    /// The rest is discarded, so a program may print any amount of debug output.
    Discard,
}

pub fn run_program(argv: &[String], input: String, timeout: Duration) -> io::Result<ProgramOutput> {
    let mut command = Command::new(&argv[0]);
    command.args(&argv[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);

    // The lock is taken before the spawn, so the signal handler cannot miss the child.
    let mut running_program = lock_running_program();
    let child = running_program.insert(command.spawn()?);
    let stdin = child.stdin.take();
    let stdout = child.stdout.take();
    let stderr = child.stderr.take();
    drop(running_program);
    // The program need not read all its input, so a write error is ignored.
    std::thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
    let stdout = capture_pipe(stdout, Overflow::Close);
    let stderr = capture_pipe(stderr, Overflow::Discard);

    let status = wait_for_exit(timeout);
    kill_running_program();
    Ok(ProgramOutput {
        status: status?,
        stdout: stdout.recv_timeout(PIPE_CLOSE_TIMEOUT).unwrap_or_default(),
        stderr: stderr.recv_timeout(PIPE_CLOSE_TIMEOUT).unwrap_or_default(),
    })
}

fn wait_for_exit(timeout: Duration) -> io::Result<Option<ExitStatus>> {
    let start_time = Instant::now();
    loop {
        let status = lock_running_program().as_mut().map_or(Ok(None), Child::try_wait)?;
        if status.is_some() || start_time.elapsed() >= timeout {
            return Ok(status);
        }
        std::thread::sleep(MIN_POLL_INTERVAL.max(start_time.elapsed() / 50));
    }
}

/// Kills the running program, if there is one, with its process group.
pub fn kill_running_program() {
    let mut running_program = lock_running_program();
    let Some(mut child) = running_program.take() else { return };
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(
        rustix::process::Pid::from_child(&child),
        rustix::process::Signal::KILL,
    );
    let _ = child.kill().and_then(|()| child.wait());
}

fn lock_running_program() -> MutexGuard<'static, Option<Child>> {
    RUNNING_PROGRAM.lock().expect("no thread panics while it holds `RUNNING_PROGRAM`")
}

fn capture_pipe(pipe: Option<impl Read + Send + 'static>, overflow: Overflow) -> Receiver<String> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let Some(mut pipe) = pipe else { return };
        let mut bytes = Vec::new();
        let _ = pipe.by_ref().take(MAX_CAPTURED_BYTES).read_to_end(&mut bytes);
        if sender.send(String::from_utf8_lossy_owned(bytes)).is_ok() && overflow == Overflow::Discard {
            let _ = io::copy(&mut pipe, &mut io::sink());
        }
    });
    receiver
}
