//! `--device`, with and without the `gpu` feature. With it, the tests need a Vulkan adapter.

use snapbox::cmd::Command;

fn build_command(arguments: &str) -> Command {
    Command::new(env!("CARGO_BIN_EXE_plugdp")).args(arguments.split(' '))
}

#[test]
fn gpu_options_are_validated() {
    build_command("count cycle 3x3 --device CPU").assert().success().stdout_eq("13\n");
    build_command("count cycle 3x3 --device cuda")
        .assert()
        .code(2)
        .stderr_eq("[..]unknown device `cuda`[..]\n...\n");
    build_command("plan cycle 3x3 --device-memory 1G")
        .assert()
        .code(2)
        .stderr_eq("error: --device-memory needs --device gpu\n");
    build_command("best cycle 3x3 --max --device gpu").assert().code(2);
}

#[cfg(not(feature = "gpu"))]
#[test]
fn gpu_is_rejected_by_a_build_without_it() {
    build_command("count cycle 3x3 --device gpu")
        .assert()
        .code(2)
        .stderr_eq("error: [..]`--features gpu`[..]\n");
}

#[cfg(feature = "gpu")]
mod with_feature {
    use super::*;

    #[test]
    fn gpu_counts_and_plans() {
        let assertion = build_command("count cycle 12x12 --cover --device gpu").assert();
        let stderr = &assertion.success().stdout_eq("1076226888605605706\n").get_output().stderr.clone();
        assert!(!String::from_utf8_lossy(stderr).contains("runs on the CPU"));
        let output = build_command("plan cycle 12x12 --cover --device gpu --json").output().unwrap();
        let forecast: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(forecast["device_memory_bytes"].as_f64() > Some(0.0), "{forecast}");
        assert_eq!((&forecast["passes"], &forecast["residues_per_sweep"]), (&5.into(), &5.into()));
    }

    #[test]
    fn gpu_errors_have_a_status_and_a_remedy() {
        let assertion =
            build_command("count cycle 9x9 --device gpu").env("VK_DRIVER_FILES", "missing.json").assert();
        assertion.code(2).stderr_eq("error: no GPU adapter was found; [..]--device cpu\n");
        let assertion = build_command("count cycle 9x9 --device gpu:99").assert();
        assertion.code(2).stderr_eq("error: there is no adapter gpu:99; use one of gpu:0 ([..]\n");
        let assertion = build_command("count cycle 30x30 --device gpu --device-memory 1G -q").assert();
        assertion.code(3).stdout_eq("").stderr_eq("error: device memory limit exceeded on [..]\n");
    }

    #[cfg(unix)]
    #[test]
    fn gpu_count_saves_on_interrupt_and_the_cpu_resumes_it() {
        use std::process::Stdio;
        use std::time::{Duration, Instant};

        use rustix::process::{Pid, Signal, kill_process};

        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("gpu.checkpoint");
        let arguments =
            "count path 13x13 --start top-left --end bottom-right --checkpoint-every 0 --checkpoint";
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_plugdp"));
        command.args(arguments.split(' ')).arg(&path).args(["--device", "gpu"]);
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let start_time = Instant::now();
        while !path.metadata().is_ok_and(|file| file.len() > 100_000) {
            assert!(start_time.elapsed() < Duration::from_secs(120), "no layer was saved");
            std::thread::sleep(Duration::from_millis(1));
        }
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));

        // OEIS A007764.
        let assertion = build_command(arguments).arg(&path).assert();
        assertion
            .success()
            .stdout_eq("64528039343270018963357185158482118\n")
            .stderr_eq("resuming from [..]\n...\n");
    }
}
