//! The `plugdp` command.

fn main() -> std::process::ExitCode {
    plugdp_cli::run(std::env::args_os()).into()
}
