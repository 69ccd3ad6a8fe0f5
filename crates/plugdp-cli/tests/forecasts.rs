//! Forecasts against the peak memory of real runs, and under a slowed process.

#![cfg(target_os = "linux")]

use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

fn spawn_plugdp(arguments: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_plugdp"));
    command.args(arguments.split(' ')).args(["--threads", "2"]);
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn run_plugdp(arguments: &str) -> Output {
    spawn_plugdp(arguments).wait_with_output().unwrap()
}

/// Suspends the process several times during its first probes, each time for longer than a probe takes.
fn run_with_suspensions(arguments: &str) -> Output {
    let child = spawn_plugdp(arguments);
    // The child is not reaped before the loop ends, so `pid` cannot be reused.
    let pid = Pid::from_child(&child);
    for _ in 0..4 {
        thread::sleep(Duration::from_millis(20));
        kill_process(pid, Signal::STOP).unwrap();
        thread::sleep(Duration::from_millis(700));
        kill_process(pid, Signal::CONT).unwrap();
    }
    child.wait_with_output().unwrap()
}

#[track_caller]
fn parse_forecast_without_seconds(output: &Output) -> Value {
    assert!(output.status.success(), "{output:?}");
    let mut forecast: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(forecast["seconds"].take().is_number(), "{forecast}");
    forecast
}

/// Polls the kernel's high-water mark of resident memory, which disappears when the process exits.
fn measure_peak_bytes(arguments: &str) -> f64 {
    let mut child = spawn_plugdp(arguments);
    let status_path = format!("/proc/{}/status", child.id());
    let mut peak_kibibytes = 0.0;
    while let Some((_, suffix)) = fs::read_to_string(&status_path).unwrap().split_once("VmHWM:") {
        peak_kibibytes = suffix.split_whitespace().next().unwrap().parse().unwrap();
        thread::sleep(Duration::from_millis(2));
    }
    assert!(child.wait().unwrap().success(), "{arguments}");
    1024.0 * peak_kibibytes
}

#[test]
fn close_forecast_is_within_its_tolerance_of_the_peak_memory() {
    for problem in [
        "path 17x17 --start top-left --end bottom-right --memory 4G",
        "path 17x17 --start top-left --end bottom-right --memory 100M",
        // The dry runs stop short of this width, so its forecast is extrapolated.
        "loops 26x26 --cover --mod 1000003 --memory 4G",
        "tree 12x14 --cover --sweep block --memory 4G",
    ] {
        let forecast = parse_forecast_without_seconds(&run_plugdp(&format!("plan {problem} --json")));
        assert_eq!(forecast["basis"], "close", "{problem}");
        let peak_bytes = measure_peak_bytes(&format!("count {problem}"));
        let ratio = forecast["memory_bytes"].as_f64().unwrap() / peak_bytes;
        assert!((0.8..1.25).contains(&ratio), "{problem}: the peak is {peak_bytes} bytes; {forecast}");
    }
}

#[test]
fn forecast_does_not_depend_on_elapsed_time() {
    // These take the block sweep, the hashed sweep and a recurrence.
    for problem in ["loops 26x26 --cover", "region 14x15", "cycle 12x100000 --cover"] {
        let arguments = format!("plan {problem} --memory 4G --json");
        let expected = parse_forecast_without_seconds(&run_plugdp(&arguments));
        assert_eq!(parse_forecast_without_seconds(&run_with_suspensions(&arguments)), expected, "{problem}");
    }
}

#[test]
fn rejection_does_not_depend_on_elapsed_time() {
    let arguments = "count loops 34x34 --cover --memory 1G";
    let expected = run_plugdp(arguments);
    assert_eq!(expected.status.code(), Some(3), "{expected:?}");
    assert!(String::from_utf8_lossy(&expected.stderr).contains("about"), "{expected:?}");
    assert_eq!(run_with_suspensions(arguments), expected);
}
