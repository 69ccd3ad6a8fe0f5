//! Counts that are killed, interrupted, out of disk space, or distributed over MPI ranks.

#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rustix::process::{Pid, Signal, kill_process};

const PLUGDP: &str = env!("CARGO_BIN_EXE_plugdp");
const COUNT_ARGUMENTS: &str = "count path 15x15 --start top-left --end bottom-right";

/// OEIS A007764.
const EXPECTED_STDOUT: &str = "227449714676812739631826459327989863387613323440\n";

fn make_fresh_temp_path(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_file(&path);
    path
}

/// Spawns the count through `launcher`, with a save after every window.
fn spawn_count(launcher: &[&str], checkpoint: &Path, options: &str) -> Child {
    let mut argv = launcher
        .iter()
        .copied()
        .chain([PLUGDP])
        .chain(COUNT_ARGUMENTS.split(' '))
        .chain(options.split_whitespace());
    let mut command = Command::new(argv.next().unwrap());
    command.args(argv).args(["--checkpoint-every", "0", "--checkpoint"]).arg(checkpoint);
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[track_caller]
fn assert_correct_count(child: Child) -> String {
    let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
    let warnings = String::from_utf8(stderr).unwrap();
    assert_eq!(
        (status.code(), &*String::from_utf8(stdout).unwrap()),
        (Some(0), EXPECTED_STDOUT),
        "{warnings}"
    );
    warnings
}

/// Returns once `checkpoint` is large enough to contain a layer.
fn wait_for_saved_layer(checkpoint: &Path) {
    let start_time = Instant::now();
    while !fs::metadata(checkpoint).is_ok_and(|file| file.len() > 100_000) {
        assert!(start_time.elapsed() < Duration::from_secs(120), "no layer was saved");
        thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn count_resumes_after_sigkill_at_random_times() {
    let path = make_fresh_temp_path("killed.checkpoint");
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for iteration in 0..20 {
        let mut child = spawn_count(&[], &path, &format!("--threads {}", 1 + iteration % 3));
        thread::sleep(Duration::from_millis(rng.random_range(1..150)));
        child.kill().unwrap();
        assert_ne!(child.wait().unwrap().code(), Some(2), "the checkpoint was rejected");
        if iteration % 5 == 4 {
            assert_correct_count(spawn_count(&[], &path, ""));
            fs::remove_file(&path).unwrap();
        }
    }
}

#[test]
fn signal_saves_checkpoint_and_lock_rejects_second_run() {
    for signal in [Signal::INT, Signal::TERM] {
        let path = make_fresh_temp_path("interrupted.checkpoint");
        let child = spawn_count(&[], &path, "--threads 1");
        wait_for_saved_layer(&path);
        kill_process(Pid::from_child(&child), Signal::STOP).unwrap();
        let second = spawn_count(&[], &path, "").wait_with_output().unwrap();
        kill_process(Pid::from_child(&child), signal).unwrap();
        kill_process(Pid::from_child(&child), Signal::CONT).unwrap();

        let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
        assert!(String::from_utf8_lossy(&second.stderr).contains("another run is using"));
        assert!(String::from_utf8_lossy(&stderr).contains("the same command resumes"));
        assert_eq!((status.code(), stdout.len()), (Some(130), 0));
        assert!(assert_correct_count(spawn_count(&[], &path, "")).starts_with("resuming from"));
    }
}

#[test]
fn repeated_sigterm_does_not_abort_the_save() {
    let path = make_fresh_temp_path("terminated.checkpoint");
    let mut child = spawn_count(&[], &path, "--threads 1");
    wait_for_saved_layer(&path);
    while child.try_wait().unwrap().is_none() {
        kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
        thread::sleep(Duration::from_micros(100));
    }
    let Output { status, stderr, .. } = child.wait_with_output().unwrap();
    let message = String::from_utf8_lossy_owned(stderr);
    assert!(
        status.code() == Some(130) && message.contains("the same command resumes"),
        "{status}: {message}"
    );
}

#[test]
fn count_under_nohup_ignores_sighup() {
    let path = make_fresh_temp_path("nohup.checkpoint");
    let child = spawn_count(&["nohup"], &path, "--threads 1");
    wait_for_saved_layer(&path);
    kill_process(Pid::from_child(&child), Signal::HUP).unwrap();
    assert_correct_count(child);
}

#[test]
fn exactly_one_of_two_concurrent_counts_acquires_the_checkpoint() {
    for _ in 0..4 {
        let path = make_fresh_temp_path("shared.checkpoint");
        let runs = ["--mod 7", "--mod 11"].map(|options| spawn_count(&[], &path, options));
        let mut statuses = runs.map(|run| run.wait_with_output().unwrap().status.code());
        statuses.sort();
        assert_eq!(statuses, [Some(0), Some(2)]);
    }
}

#[test]
fn failed_save_keeps_the_run_and_the_previous_checkpoint() {
    let path = make_fresh_temp_path("full.checkpoint");
    let spawn_with_file_size_limit =
        |blocks: &str| spawn_count(&["sh", "-c", r#"ulimit -f "$0" && exec "$@""#, blocks], &path, "");
    let mut child = spawn_count(&[], &path, "--threads 1");
    wait_for_saved_layer(&path);
    child.kill().and_then(|()| child.wait()).unwrap();

    let saved = fs::read(&path).unwrap();
    assert!(assert_correct_count(spawn_with_file_size_limit("1")).contains("the last save is kept"));
    assert!(fs::read(&path).unwrap() == saved && !path.with_added_extension("plugdp-partial").exists());
    fs::remove_file(&path).unwrap();
    assert_correct_count(spawn_with_file_size_limit("1"));
}

/// Runs the script in docs/long-runs.md that contains `keyword`, in a new directory, between `prefix` and `suffix`.
fn assert_documented_script_output(keyword: &str, prefix: &str, suffix: &str) {
    let mut scripts = include_str!("../../../docs/long-runs.md").split("```sh\n").skip(1);
    let script = scripts.find_map(|text| text.split("```").next().filter(|script| script.contains(keyword)));
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("manual-{keyword}"));
    let _ = fs::remove_dir_all(&directory);
    fs::create_dir(&directory).and_then(|()| fs::write(directory.join("script"), script.unwrap())).unwrap();

    let mut shell = Command::new("sh");
    shell.args(["-ec", &format!(r#"PATH="${{0%/*}}:$PATH"; {prefix} sh script {suffix}"#), PLUGDP]);
    let Output { stdout, stderr, .. } = shell.current_dir(directory).output().unwrap();
    // OEIS A003763.
    let actual = String::from_utf8_lossy(&stdout);
    assert_eq!(actual, "56126499620491437281263608\n", "{}", String::from_utf8_lossy(&stderr));
}

#[test]
fn documented_scripts_print_the_count() {
    assert_documented_script_output("checkpoint", "", "");
    assert_documented_script_output("xargs", "", "");
    let array = "for job in 1 2 3 4; do SLURM_ARRAY_TASK_ID=$job";
    assert_documented_script_output("SBATCH", array, "> tours-$job.log; done; plugdp combine tours-*.log");
}

#[cfg(feature = "mpi")]
mod mpi {
    use super::*;

    fn build_mpirun_argv(rank_count: &str) -> [&str; 9] {
        // Without the last setting, ranks that outnumber the cores spin while they wait for one another.
        [
            "mpirun",
            "--allow-run-as-root",
            "--oversubscribe",
            "--bind-to",
            "none",
            "-n",
            rank_count,
            "-x",
            "OMPI_MCA_mpi_yield_when_idle=1",
        ]
    }

    /// GNU parallel is here because, like MPI, it is installed only for `.ci/run`.
    #[test]
    fn documented_parallel_and_mpirun_scripts_print_the_count() {
        assert_documented_script_output("parallel", "", "");
        let root_variables = "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1";
        assert_documented_script_output(
            "mpirun",
            &format!("{root_variables} OMPI_MCA_rmaps_base_oversubscribe=1"),
            "",
        );
    }

    #[test]
    fn two_and_three_ranks_print_the_answer_once() {
        for rank_count in ["2", "3"] {
            assert_correct_count(spawn_count(
                &build_mpirun_argv(rank_count),
                &make_fresh_temp_path("ranks.checkpoint"),
                "",
            ));
        }
    }

    #[test]
    fn killed_rank_aborts_the_job_and_a_different_rank_count_resumes() {
        let path = make_fresh_temp_path("killed-rank.checkpoint");
        let pid_path_prefix = make_fresh_temp_path("ranks.pid");
        let pid_recorder = [
            "sh",
            "-c",
            r#"echo $$ > "$0$OMPI_COMM_WORLD_RANK" && exec "$@""#,
            pid_path_prefix.to_str().unwrap(),
        ];
        let job = spawn_count(&[&build_mpirun_argv("2")[..], &pid_recorder].concat(), &path, "");
        wait_for_saved_layer(&path);
        let pid =
            fs::read_to_string(format!("{}1", pid_path_prefix.display())).unwrap().trim().parse().unwrap();
        kill_process(Pid::from_raw(pid).unwrap(), Signal::KILL).unwrap();

        let output = job.wait_with_output().unwrap();
        let has_number =
            String::from_utf8_lossy(&output.stdout).lines().any(|line| line.parse::<f64>().is_ok());
        assert!(!output.status.success() && !has_number);
        assert!(
            assert_correct_count(spawn_count(&build_mpirun_argv("3"), &path, "")).contains("resuming from")
        );
    }

    #[test]
    fn ranks_bound_to_cores_print_the_answer() {
        let launcher = build_mpirun_argv("2")
            .map(|argument| if argument == "none" { "core:overload-allowed" } else { argument });
        assert_correct_count(spawn_count(&launcher, &make_fresh_temp_path("bound.checkpoint"), ""));
    }

    #[test]
    fn ranks_on_a_host_share_the_slurm_allocation() {
        let launcher = [
            &build_mpirun_argv("2")[..],
            &["env", "SLURM_MEM_PER_NODE=400", PLUGDP, "count", "cycle", "60x60"],
        ]
        .concat();
        let output = Command::new(launcher[0]).args(&launcher[1..]).output().unwrap();
        let message = String::from_utf8_lossy_owned(output.stderr);
        let limit =
            message.split_once("memory limit exceeded: limit ").and_then(|(_, rest)| rest.split_once(" MiB"));
        let mebibytes: f64 = limit.expect(&message).0.parse().unwrap();
        assert!((120.0..180.0).contains(&mebibytes), "{message}");
    }

    #[test]
    fn memory_error_ends_the_job_with_its_status() {
        let job =
            spawn_count(&build_mpirun_argv("2"), &make_fresh_temp_path("rejected.checkpoint"), "--memory 5M");
        assert_eq!(job.wait_with_output().unwrap().status.code(), Some(3));
    }
}
