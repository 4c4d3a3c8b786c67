//! BERT taggers and the Hub.
#![cfg(all(feature = "cli", feature = "hub"))]

mod bert;
mod hub;
mod mirror;

use std::path::{Path, PathBuf};

use assert_cmd::Command;

fn judou() -> Command {
    Command::new(env!("CARGO_BIN_EXE_judou"))
}

fn stdout(command: &mut Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

/// The command fails with one line that gives `reason`.
fn assert_refused(command: &mut Command, reason: &str) {
    let message = String::from_utf8(command.assert().code(2).get_output().stderr.clone()).unwrap();
    assert!(message.contains(reason) && message.trim_end().lines().count() == 1, "{message}");
}

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
