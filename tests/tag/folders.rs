//! Folders and `--out`.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::support::{complaint, judou};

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
fn an_output_folder_inside_the_input_cannot_replace_what_it_holds() {
    let root = tree(&[("a.txt", BARE.as_bytes())]);
    judou().current_dir(&root).args([".", "--out", "out"]).assert().success();
    // By now out/a.txt is one of the texts in the folder that is given.
    assert!(complaint(judou().current_dir(&root).args([".", "--out", "out"]), 2).contains("overwritten"));
    assert_eq!(files_in(root.path()), ["a.txt", "out/a.txt"]);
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
