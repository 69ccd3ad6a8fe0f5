//! Memory limits that come from rlimits and from Slurm.

#![cfg(target_os = "linux")]

use std::process::{Command, Output};

const SLURM_VARIABLES: &str = "SLURM_MEM_PER_NODE SLURM_MEM_PER_CPU SLURM_CPUS_ON_NODE SLURM_CPUS_PER_TASK";

/// This count allocates hundreds of megabytes before it is rejected, unless a limit stops it earlier.
const GROWING_COUNT: &str = "count tiling 13x13 --tiles pentomino,1x1";

/// The forecast rejects this count under any limit.
const OVERSIZED_COUNT: &str = "count cycle 60x60";

/// Runs the shell command `setup`, and then plugdp with `arguments`.
fn run_with_setup(setup: &str, arguments: &str) -> Output {
    let script = format!("unset {SLURM_VARIABLES}; {setup}; exec \"$0\" {arguments}");
    Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_plugdp")]).output().unwrap()
}

/// Asserts that the run exits with status 3, and returns its error message.
#[track_caller]
fn expect_memory_error(setup: &str, arguments: &str) -> String {
    let Output { status, stderr, .. } = run_with_setup(setup, arguments);
    let message = String::from_utf8_lossy_owned(stderr);
    assert_eq!(status.code(), Some(3), "{setup}; {arguments}: {message}");
    message
}

#[track_caller]
fn parse_limit_mebibytes(message: &str) -> f64 {
    let (_, limit) = message.split_once("memory limit exceeded: limit ").expect(message);
    limit.split_once(" MiB").expect(message).0.parse().unwrap()
}

#[test]
fn rlimits_cap_default_and_explicit_memory_limits() {
    for (command, mebibytes) in [("ulimit -d", 14), ("ulimit -d", 60), ("ulimit -v", 200)] {
        for options in ["--threads 2", "--threads 32", "--threads 2 --memory 8G"] {
            let setup = format!("{command} {}", mebibytes * 1024);
            let message = expect_memory_error(&setup, &format!("{GROWING_COUNT} {options}"));
            assert!(parse_limit_mebibytes(&message) <= 0.75 * f64::from(mebibytes), "{message}");
            let expected = format!("`{command}` limits the process to {mebibytes}.0 MiB");
            assert!(message.contains(&expected), "{message}");
        }
    }
}

#[test]
fn steps_with_many_successors_stop_at_the_memory_limit() {
    for arguments in [
        "sample coloring 5x5 --colors 31 --seed 1 --memory 200M",
        "count partition 9x9 --lattice knight --up-to-symmetry --memory 60M",
    ] {
        let message = expect_memory_error("ulimit -d 270000", &format!("{arguments} --threads 1"));
        assert!(message.contains("memory limit exceeded"), "{message}");
    }
}

#[test]
fn count_that_fits_an_rlimit_succeeds() {
    for options in ["", "--memory 8G"] {
        let output = run_with_setup("ulimit -d 30000", &format!("count cycle 8x8 --cover {options}"));
        assert_eq!(String::from_utf8_lossy(&output.stdout), "4638576\n");
    }
}

#[test]
fn thread_arenas_do_not_exhaust_the_address_space() {
    let output = run_with_setup("ulimit -v 300000", "best cycle 14x14 --max --threads 32 --memory 8G");
    assert_eq!(String::from_utf8_lossy(&output.stdout).lines().next(), Some("196"));
}

#[test]
fn slurm_allocation_sets_the_default_memory_limit() {
    for variables in [
        "SLURM_MEM_PER_NODE=200",
        "SLURM_MEM_PER_CPU=200",
        "SLURM_MEM_PER_CPU=50 SLURM_CPUS_ON_NODE=4 SLURM_CPUS_PER_TASK=2",
        "SLURM_MEM_PER_CPU=100 SLURM_CPUS_PER_TASK=2",
    ] {
        let message = expect_memory_error(&format!("export {variables}"), OVERSIZED_COUNT);
        assert!((150.0..180.0).contains(&parse_limit_mebibytes(&message)), "{variables}: {message}");
    }
}

#[test]
fn explicit_memory_limit_overrides_slurm() {
    let message =
        expect_memory_error("export SLURM_MEM_PER_NODE=200", &format!("{OVERSIZED_COUNT} --memory 300M"));
    assert_eq!(parse_limit_mebibytes(&message), 300.0);
}

#[test]
fn zero_and_malformed_slurm_allocations_impose_no_limit() {
    for value in ["0", "", "-1", "many", "18446744073709551615"] {
        let output = run_with_setup(&format!("export SLURM_MEM_PER_NODE={value}"), "count cycle 8x8 --cover");
        assert_eq!(String::from_utf8_lossy(&output.stdout), "4638576\n", "{value}");
    }
}
