//! End-to-end tests of the command, including the transcripts in `transcripts/` and in the documentation.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::process::Stdio;

#[test]
fn transcripts_match_the_output() {
    trycmd::TestCases::new().case("tests/transcripts/*.md").case("../../README.md").case("../../docs/*.md");
}

#[test]
fn count_reads_a_map_from_stdin() {
    let make_command =
        || snapbox::cmd::Command::new(env!("CARGO_BIN_EXE_plugdp")).args(["count", "cycle", "-"]);
    make_command().stdin("...\r\n...\r\n").assert().success().stdout_eq("3\n").stderr_eq("");
    make_command()
        .stdin("...\n..\n")
        .assert()
        .code(2)
        .stdout_eq("")
        .stderr_eq("error: <stdin>:2:3: this row has 2 cells[..]\n");
}

fn build_command(arguments: &str) -> std::process::Command {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_plugdp"));
    command.args(arguments.split(' '));
    command
}

#[test]
fn json_output_has_one_valid_object_per_line() {
    for arguments in
        ["best path 2x2x2 --max --top 3", "sample tiling 4x4 -n 3", "list region 2x2", "heat cycle 9x9"]
    {
        let output = build_command(arguments).arg("--json").output().unwrap();
        let objects = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success() && !objects.is_empty(), "{arguments}");
        for line in objects.lines() {
            assert!(serde_json::from_str::<serde_json::Value>(line).unwrap()["cells"].is_array(), "{line}");
        }
    }
}

#[test]
fn reported_seed_reproduces_the_sample() {
    let first = build_command("sample cycle 8x8").output().unwrap();
    let warning = String::from_utf8(first.stderr).unwrap();
    let second = build_command("sample cycle 8x8 --seed")
        .arg(warning.split_whitespace().last().unwrap())
        .output()
        .unwrap();
    assert_eq!(first.stdout, second.stdout);
}

#[test]
fn list_succeeds_silently_on_a_broken_pipe() {
    // The board has about 10^29 cycles.
    let mut child =
        build_command("list cycle 12x12").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn list_does_not_claim_uniqueness_after_a_write_error() {
    let full_device = fs::File::options().write(true).open("/dev/full").unwrap();
    let output = build_command("list cycle 4x4").stdout(full_device).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(message.starts_with("error: cannot write the answer"), "{message}");
}

#[test]
fn svg_file_is_replaced_only_on_success() {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let map = directory.join("square.txt");
    let svg = directory.join("square.svg");
    let get_exit_code = |options: &str, svg: &Path| {
        build_command(options).arg(&map).arg("--svg").arg(svg).output().unwrap().status.code()
    };
    fs::write(&map, "...\n...\n...\n").unwrap();
    fs::write(&svg, "previous contents").unwrap();

    assert_eq!(get_exit_code("list --cover cycle", &svg), Some(1));
    assert_eq!(fs::read_to_string(&svg).unwrap(), "previous contents");
    assert_eq!(get_exit_code("list cycle", &map), Some(2));
    assert_eq!(get_exit_code("list cycle", &directory.join("missing/square.svg")), Some(2));
    assert_eq!(get_exit_code("list cycle", &svg), Some(0));
    assert_eq!(fs::read_to_string(&svg).unwrap().matches("<g ").count(), 13);
}

#[test]
fn json_output_keeps_key_order_and_exact_numbers() {
    for (arguments, input, expected) in [
        ("count cycle 3x3 --by-size", "", r#"{"by_size":{"4":"4","6":"4","8":"5"}}"#),
        ("order path 1x1x2", "", r#"{"order":[[0,0,0],[0,0,1]]}"#),
        ("reliability 1x2 --p 1e-400", "", r#"{"connected":1e-400,"cut":1}"#),
        ("heat matching 1x2", "", r#"{"cells":[[[0,0],0.5],[[0,1],0.5]],"edges":[[[0,0],[0,1],0.5]]}"#),
        (
            "best path - --max --start é --end b",
            "é b 100000000000000000000000000001\n",
            r#"{"weight":100000000000000000000000000001,"cells":["é","b"],"edges":[["é","b"]],"edge_ids":[0],"components":[["é","b"]],"ties":"1"}"#,
        ),
    ] {
        let command = snapbox::cmd::Command::from_std(build_command(arguments)).arg("--json").stdin(input);
        let actual = command.output().unwrap().stdout;
        assert_eq!(String::from_utf8_lossy(&actual), format!("{expected}\n"), "{arguments}");
    }
}

#[test]
fn inapplicable_global_options_are_rejected() {
    let options = ["--json", "--threads=1", "--memory=1G", "--sweep=hashed"];
    for (arguments, rejected_flags) in [
        ("count cycle 2x2", ""),
        ("order cycle 2x2", "--sweep"),
        ("trace cycle 2x2", "--sweep"),
        ("series cycle 2xn --recurrence", "--sweep"),
        ("combine -", "--threads --memory --sweep"),
        ("judge poj2411", "--json"),
        ("judge --list", "--threads --memory --sweep"),
        ("judge poj2411 --generate 1", "--json --memory --sweep"),
        ("judge poj2411 --against ./no-such-program", "--json --memory --sweep"),
        ("completions bash", "--json --threads --memory --sweep"),
    ] {
        for option in options {
            let flag = option.split('=').next().unwrap();
            let output = build_command(arguments).arg(option).output().unwrap();
            let message = String::from_utf8_lossy_owned(output.stderr);
            let is_rejected =
                output.status.code() == Some(2) && message.contains(&format!("does not take {flag}"));
            assert_eq!(is_rejected, rejected_flags.contains(flag), "{arguments} {option}: {message}");
        }
    }
}

#[test]
fn diagnostics_escape_control_characters_in_arguments() {
    for prefix in [
        "",
        "count ",
        "count cycle ",
        "count cycle 2x2 --",
        "count cycle 2x2 --part ",
        "count cycle 2x2 --require ",
        "count cycle 2x2 --checkpoint missing/",
        "list cycle 2x2 --svg missing/",
        "judge poj2411 ",
        "judge poj2411 --against ",
    ] {
        let output =
            build_command(&format!("{prefix}a\u{1b}b\rc")).env_remove("CLICOLOR_FORCE").output().unwrap();
        let message = String::from_utf8_lossy_owned(output.stderr);
        assert!(
            message.contains(r"a\u{1b}b") && !message.contains(['\u{1b}', '\r']),
            "{prefix}: {message:?}"
        );
    }
}
