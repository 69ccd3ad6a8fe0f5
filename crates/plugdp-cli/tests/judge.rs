//! The `judge` subcommand: its solvers, its generators and its differential test.

use std::fs;
use std::path::{Path, PathBuf};

use snapbox::cmd::Command;

const PLUGDP: &str = env!("CARGO_BIN_EXE_plugdp");

fn build_judge_command(id: &str) -> Command {
    Command::new(PLUGDP).args(["judge", id])
}

fn capture_stdout(command: Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

fn list_directory(directory: &Path) -> Vec<PathBuf> {
    fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn list_contest_ids() -> Vec<String> {
    list_directory(Path::new("tests/judge"))
        .iter()
        .map(|path| path.file_name().unwrap().to_str().unwrap().into())
        .collect()
}

#[test]
fn solvers_reproduce_the_expected_outputs() {
    assert_eq!(list_contest_ids().len(), 15);
    for id in list_contest_ids() {
        let files = list_directory(&Path::new("tests/judge").join(&id));
        for input in files.iter().filter(|path| path.extension().unwrap() == "in") {
            let text = fs::read_to_string(input).unwrap();
            let expected = fs::read_to_string(input.with_extension("out")).unwrap();
            assert_eq!(capture_stdout(build_judge_command(&id).stdin(&text)), expected, "{input:?}");
            if !input.to_str().unwrap().contains("max") {
                let windows_text = format!(
                    "\u{feff}\r\n{}",
                    text.trim_end().trim_end_matches("\n0 0").replace('\n', " \r\n\r\n")
                );
                assert_eq!(
                    capture_stdout(build_judge_command(&id).stdin(windows_text).args(["--threads", "1"])),
                    expected,
                    "{input:?}"
                );
            }
        }
    }
}

#[test]
fn solvers_are_exact_beyond_the_judge_limits() {
    assert_eq!(capture_stdout(build_judge_command("zoj3466").stdin("10 0")), "76492413115229707215\n");
    assert_eq!(
        capture_stdout(build_judge_command("poj2411").stdin("16 16")),
        "2444888770250892795802079170816\n"
    );
    assert_eq!(capture_stdout(build_judge_command("ural1519").stdin("2 2 .. ..\n2 3 ... ..*")), "1\n0\n");
}

#[test]
fn parse_errors_report_their_position_after_the_preceding_answers() {
    let invalid_inputs = [
        ("poj1739", "2 2\n..\n..\n2 2\n..\n", "1\n", "5:3: case 2: the input ends where a row[..]"),
        ("poj1739", "2 2\n..\n..\n2 2\n.x\n..\n", "1\n", "5:1: case 2: expected a row of 2 [..]`.x`"),
        ("hdu3377", "1 1\n5\n2 2\n1\n2 3\n1 1\n4\n", "Case 1: 5\n", "4:1: case 2: a row has 2 numbers[..]"),
        ("hdu4285", "1\n2 2 1\n..\n..\n2 2 1\n", "1\n", "5:1: case 2: expected no more cases[..]"),
        ("zoj3213", "2\n1 1\n7\n", "7\n", "3:2: case 2: the input ends[..]"),
        ("poj3133", "2 2\n2 2\n3 0\n", "", "3:3: case 1: this grid needs exactly two cells labelled 3"),
        ("hdu3377", "1 2\r\n5\rx", "", "3:1: case 1: expected a cell's number[..]"),
        ("hdu2167", "1 2\n4 5 6\n7 8 9\n", "", "2:3: case 1: the first row has 2 numbers[..]"),
        ("zoj3466", "2 1 CA", "", "1:5: case 1: expected a blocked cell[..]"),
    ];
    for (id, input, expected_stdout, expected_error) in invalid_inputs {
        build_judge_command(id)
            .stdin(input)
            .assert()
            .code(2)
            .stdout_eq(expected_stdout)
            .stderr_eq(format!("error: <stdin>:{expected_error}\n"));
    }
    build_judge_command("ural1591")
        .assert()
        .code(2)
        .stderr_eq("...\n  tip: a similar value exists: 'ural1519'\n...\n");
}

#[test]
fn generated_inputs_are_valid_and_mostly_have_solutions() {
    for id in list_contest_ids() {
        let generate = |seed: u32| build_judge_command(&id).args(["--generate", &seed.to_string()]);
        let inputs = (0..8)
            .map(|seed| capture_stdout(generate(seed)))
            .chain([capture_stdout(generate(0).arg("--max"))]);
        let answers: String =
            inputs.map(|input| capture_stdout(build_judge_command(&id).stdin(input))).collect();
        let has_no_solution =
            |line: &&str| line.split(' ').any(|token| token == "0" || token == "Impossible");
        assert!(
            2 * answers.lines().filter(has_no_solution).count() < answers.lines().count(),
            "{id}: {answers}"
        );
        assert_eq!(capture_stdout(generate(3)), capture_stdout(generate(3)));
    }
}

#[cfg(unix)]
mod against {
    use super::*;

    /// Tests the built-in solver with its output piped through `filter`.
    fn build_filtered_command(id: &str, filter: &str) -> Command {
        let script = format!("{} judge {id} | {filter}", shlex::try_quote(PLUGDP).unwrap());
        build_judge_command(id).arg("--against").arg(shlex::try_join(["sh", "-c", &script]).unwrap())
    }

    #[test]
    fn correct_program_passes_with_trailing_whitespace() {
        build_filtered_command("poj2411", r#"awk '{ print $0 " \r" }'"#)
            .assert()
            .success()
            .stdout_eq("no difference[..]\n");
    }

    #[test]
    fn stale_answer_is_reported_with_the_preceding_case() {
        build_filtered_command("poj1739", "awk '{ if ($0 != 0) last = $0; print last + 0 }'")
            .assert()
            .code(1)
            .stdout_eq("wrong answer on case 2, and only after an earlier case[..]\n...\n");
    }

    #[test]
    fn overflow_is_detected_and_a_solution_is_rendered() {
        build_filtered_command("ural1519", r#"awk '{ printf "%.0f\n", $0 % 4294967296 }'"#)
            .assert()
            .code(1)
            .stdout_eq("wrong answer\n...\none solution:\n...\n");
    }

    #[test]
    fn crash_and_missing_program_have_different_statuses() {
        let crash = "sh -c 'echo oops >&2; kill -SEGV $$'";
        build_judge_command("poj2411")
            .args(["--against", crash])
            .assert()
            .code(1)
            .stdout_eq("crash: signal: 11[..]\n...\noops\n...\n");
        build_judge_command("poj2411").args(["--against", "./no-such-program"]).assert().code(2);
    }

    #[test]
    fn timeout_kills_the_process_group() {
        let marker_path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("survivor.txt");
        let _ = fs::remove_file(&marker_path);
        let script = format!(
            "(sleep 1; touch {}) & sleep 60",
            shlex::try_quote(marker_path.to_str().unwrap()).unwrap()
        );
        let command = shlex::try_join(["sh", "-c", &script]).unwrap();
        build_judge_command("poj2411")
            .args(["--against", &command, "--timeout", "0.1"])
            .assert()
            .code(1)
            .stdout_eq("timeout[..]\n...\n");
        std::thread::sleep(std::time::Duration::from_millis(1500));
        assert!(!marker_path.exists());
    }
}
