//! Folders and `--out`.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::support::{complaint, judou, tag};

const BARE: &str = "江上秋風起孤舟客未歸\n";
const MARKED: &str = "江上秋風起，孤舟客未歸。\n";

fn tree(files: &[(&str, &[u8])]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    root
}

fn files_in(folder: &Path) -> Vec<String> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(|file| file.path().strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/")).collect()
}

#[test]
fn two_hundred_files_are_mirrored() {
    let names: Vec<_> = (0..200).map(|n| format!("in/{}/{n:03}.txt", n / 50)).collect();
    let root = tree(&names.iter().map(|name| (name.as_str(), BARE.as_bytes())).collect::<Vec<_>>());
    judou().current_dir(&root).args(["in", "--out", "out"]).assert().success().stdout("");
    let out = root.path().join("out");
    assert_eq!(files_in(&out), files_in(&root.path().join("in")));
    assert!(files_in(&out).iter().all(|name| fs::read_to_string(out.join(name)).unwrap() == MARKED));
}

#[test]
fn a_bad_file_is_named_and_the_rest_go_on() {
    let late_fault = [BARE.repeat(3000).as_bytes(), &[0xff]].concat();
    let bare = BARE.as_bytes();
    let root = tree(&[
        ("in/a.txt", &late_fault),
        ("in/b.xml", b"<p>"),
        ("in/c.txt", bare),
        ("in/empty.txt", b""),
        ("in/README.md", bare),
        ("in/LICENSE.txt", bare),
        ("in/.hidden.txt", bare),
        ("in/.git/d.txt", bare),
        ("in/scan.png", bare),
    ]);
    let run = judou().current_dir(&root).args(["in", "--out", "out"]).assert().code(1);
    let messages = String::from_utf8_lossy(&run.get_output().stderr);
    for expected in ["a.txt: line 3001", "b.xml: malformed", "2 files", "5 passed over, 2 failed"] {
        assert!(messages.contains(expected), "{messages}");
    }
    assert_eq!(files_in(&root.path().join("out")), ["c.txt", "empty.txt"]);
}

#[test]
fn no_input_is_overwritten() {
    let root = tree(&[("in/a.txt", BARE.as_bytes()), ("other/a.txt", BARE.as_bytes())]);
    let refusal = |args: &[&str]| complaint(judou().current_dir(&root).args(args), 2);
    assert!(refusal(&["in", "--out", "in"]).contains("overwritten"));
    assert!(refusal(&["in/a.txt", "--out", "new/../in/"]).contains("overwritten"));
    assert!(refusal(&["in/a.txt", "other/a.txt", "--out", "out"]).contains("both"));
    assert!(refusal(&["in", "--out", "other/a.txt"]).contains("is a file"));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("in", root.path().join("link")).unwrap();
        assert!(refusal(&["in", "--out", "link"]).contains("overwritten"));
    }
    assert_eq!(files_in(root.path()), ["in/a.txt", "other/a.txt"]);
    assert_eq!(fs::read_to_string(root.path().join("in/a.txt")).unwrap(), BARE);
}

#[test]
fn an_output_folder_inside_the_input_is_not_read_by_the_next_run() {
    let root = tree(&[("a.txt", BARE.as_bytes())]);
    for _ in 0..2 {
        judou().current_dir(&root).args([".", "--out", "out"]).assert().success();
    }
    assert_eq!(files_in(root.path()), ["a.txt", "out/a.txt"]);
}

#[test]
fn a_corrected_output_stays_and_is_named_unless_it_is_to_be_overwritten() {
    let corrected = "江上秋風起；孤舟客未歸。\n";
    let root = tree(&[
        ("in/a.txt", BARE.as_bytes()),
        ("in/b.txt", BARE.as_bytes()),
        ("out/a.txt", corrected.as_bytes()),
    ]);
    let output = |name: &str| fs::read_to_string(root.path().join("out").join(name)).unwrap();
    let run = judou().current_dir(&root).args(["in", "--out", "out"]).assert().code(1);
    let messages = String::from_utf8_lossy(&run.get_output().stderr);
    assert!(messages.contains("a.txt differs") && messages.contains("--overwrite"), "{messages}");
    assert_eq!([output("a.txt"), output("b.txt")], [corrected, MARKED]);

    judou().current_dir(&root).args(["in", "--out", "out", "--overwrite"]).assert().success();
    assert_eq!(output("a.txt"), MARKED);
    assert_eq!(files_in(&root.path().join("out")), ["a.txt", "b.txt"]);
}

#[test]
fn a_file_in_another_encoding_is_to_be_run_alone() {
    let root = tree(&[("in/a.txt", BARE.as_bytes()), ("in/b.txt", &encoding_rs::GB18030.encode(BARE).0)]);
    let run = judou().current_dir(&root).args(["in", "--out", "out"]).assert().code(1);
    assert!(String::from_utf8_lossy(&run.get_output().stderr).contains("alone"));
    // Even against that advice, the good output is safe.
    judou().current_dir(&root).args(["in", "--out", "out", "--encoding", "gb18030"]).assert().code(1);
    for name in ["out/a.txt", "out/b.txt"] {
        assert_eq!(fs::read_to_string(root.path().join(name)).unwrap(), MARKED);
    }
}

#[test]
fn the_output_is_never_read_as_input() {
    let root = tree(&[("a.txt", BARE.repeat(100).as_bytes())]);
    let run = |input: &str, output: &str| {
        let output = fs::File::options().create(true).append(true).open(root.path().join(output)).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_judou"));
        command.current_dir(&root).args(["tag", input]).stdout(output).output().unwrap().status.code()
    };
    assert_eq!(run(".", "out.txt"), Some(0));
    assert_eq!(fs::read_to_string(root.path().join("out.txt")).unwrap(), tag(&[], BARE.repeat(100)));
    assert_eq!(run("a.txt", "a.txt"), Some(2));
    assert_eq!(fs::read_to_string(root.path().join("a.txt")).unwrap(), BARE.repeat(100));
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_leaves_no_unfinished_file() {
    let root = tree(&[]);
    let (pipe, out) = (root.path().join("endless.txt"), root.path().join("out"));
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    // A shell's background jobs inherit a Ctrl-C that is ignored, so the default is put back.
    let mut command = Command::new("env");
    command.args(["--default-signal=INT", env!("CARGO_BIN_EXE_judou"), "tag", "--lines", "paragraph"]);
    let mut child = command.arg(&pipe).arg("--out").arg(&out).spawn().unwrap();
    let mut input = fs::File::options().write(true).open(&pipe).unwrap();
    while !out.exists() || files_in(&out).is_empty() {
        input.write_all(BARE.as_bytes()).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(files_in(&out), [""; 0]);
}

#[test]
fn several_folders_keep_their_names_and_listings_gain_an_extension() {
    let root = tree(&[("x/a.txt", BARE.as_bytes()), ("y/a.txt", BARE.as_bytes())]);
    judou().current_dir(&root).args(["x", "y", "--out", "out", "--format", "csv"]).assert().success();
    assert_eq!(files_in(&root.path().join("out")), ["x/a.txt.csv", "y/a.txt.csv"]);
}

#[test]
fn files_follow_one_another_on_standard_output() {
    let root = tree(&[("a.txt", BARE.as_bytes()), ("b", BARE.as_bytes())]);
    judou().current_dir(&root).args(["a.txt", "missing.txt", "b"]).assert().code(1).stdout(MARKED.repeat(2));
    assert!(complaint(judou().current_dir(&root).arg("missing.txt"), 2).contains("missing.txt"));
}
