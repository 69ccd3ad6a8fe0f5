//! Output paths that are inputs, open descriptors or symbolic links.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use tempfile::TempDir;

const MAP: &str = "..\n..\n";

/// A temporary directory that contains the map `in.txt`.
struct Workspace(TempDir);

impl Workspace {
    fn new() -> Self {
        let directory = TempDir::new().unwrap();
        fs::write(directory.path().join("in.txt"), MAP).unwrap();
        Self(directory)
    }

    /// Runs a shell `script` in which `plugdp` is the command under test, and returns its standard error.
    #[track_caller]
    fn run_script(&self, script: &str, expected_status: i32) -> String {
        let script = format!("PATH=\"${{0%/*}}:$PATH\"; {script}");
        let mut shell = Command::new("sh");
        shell.args(["-ec", &script, env!("CARGO_BIN_EXE_plugdp")]).current_dir(&self.0);
        let output = shell.output().unwrap();
        let message = String::from_utf8_lossy_owned(output.stderr);
        assert_eq!(output.status.code(), Some(expected_status), "{script}: {message}");
        message
    }

    fn read_file(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

#[test]
fn output_path_never_overwrites_an_input() {
    for (script, expected) in [
        ("plugdp list cycle - --svg in.txt < in.txt", "it is an input"),
        ("plugdp list cycle - --svg /dev/stdin < in.txt", "it is an input"),
        ("plugdp list cycle /dev/stdin --dot in.txt < in.txt", "it is an input"),
        ("ln in.txt link; plugdp list cycle in.txt --svg link", "it is an input"),
        ("ln -s in.txt link; plugdp list cycle link --svg ./in.txt", "it is an input"),
        ("plugdp list tiling 2x2 --tiles in.txt --svg in.txt", "it is an input"),
        ("plugdp count cycle - --checkpoint in.txt < in.txt", "not a checkpoint"),
        ("plugdp count cycle 4x4 --checkpoint /dev/stdout >> in.txt", "not a checkpoint"),
    ] {
        let workspace = Workspace::new();
        let message = workspace.run_script(script, 2);
        assert!(message.contains(expected), "{script}: {message}");
        assert_eq!(workspace.read_file("in.txt"), MAP);
    }
}

#[test]
fn output_to_an_open_descriptor_keeps_the_other_contents() {
    let workspace = Workspace::new();
    workspace.run_script("plugdp list cycle in.txt -q --dot expected > answer", 0);
    let drawing = workspace.read_file("expected");
    let answer = workspace.read_file("answer");
    for (path, descriptor, redirection, expected_answer) in [
        ("/dev/stdout", 1, ">>", &*answer),
        ("/dev/stdout", 1, ">", &answer),
        ("log", 1, ">>", &answer),
        ("/dev/stderr", 2, ">", ""),
        ("/dev/fd/3", 3, ">>", ""),
    ] {
        let script = format!(
            "rm -f log; exec {descriptor}{redirection} log; echo before >&{descriptor}; \
             plugdp list cycle in.txt -q --dot {path}; echo after >&{descriptor}"
        );
        workspace.run_script(&script, 0);
        assert_eq!(
            workspace.read_file("log"),
            format!("before\n{expected_answer}{drawing}after\n"),
            "{script}"
        );
    }
}

#[test]
fn dangling_symlink_target_is_created_with_the_default_mode() {
    let workspace = Workspace::new();
    let setup = "umask 027; mkdir sub; ln -s sub/second first; ln -s out.svg sub/second";
    workspace.run_script(&format!("{setup}; plugdp list cycle in.txt --svg first; test -L first"), 0);
    assert!(workspace.read_file("sub/out.svg").contains("<svg"));
    let metadata = fs::symlink_metadata(workspace.0.path().join("sub/out.svg")).unwrap();
    assert_eq!(metadata.permissions().mode() & 0o7777, 0o640);
}

#[test]
fn unresolvable_symlink_is_rejected_before_the_query_runs() {
    for target in ["missing/out.svg", "link"] {
        let workspace = Workspace::new();
        let script = format!("ln -s {target} link; plugdp list cycle in.txt --svg link > answer");
        assert!(workspace.run_script(&script, 2).starts_with("error: cannot write link: "));
        assert_eq!(workspace.read_file("answer"), "");
    }
}
