//! A run's folder: resuming, replacing, and losing nothing.

use std::collections::BTreeMap;
use std::fs;
use std::process::Stdio;

use assert_cmd::assert::OutputAssertExt;
use tempfile::tempdir;

use crate::*;

/// Starts a run, and kills it once `is_time`.
fn interrupt(mut run: Command, is_time: impl Fn() -> bool) {
    let mut child = run.stderr(Stdio::null()).spawn().unwrap();
    while !is_time() {
        assert_eq!(child.try_wait().unwrap(), None, "the run ended too soon");
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
}

fn resume(out: &Path) -> Assert {
    judou().args(["train", "--resume", "--threads", "1", "--out"]).arg(out).assert()
}

/// A run that would never end, stopped after a checkpoint.
fn unfinished_run(text: &str, folder: &Path) -> PathBuf {
    let (config, out) = (tiny_config(folder, &["checkpoint_seconds = 0.0"]), folder.join("run"));
    interrupt(train_command(text, &out, &["--config", &config, "--steps", "99999"]), || {
        out.join("log.csv").exists()
    });
    out
}

#[test]
fn a_killed_run_resumes_to_the_same_model() {
    for kernels in ["kernels = 'fast'", "kernels = 'composed'"] {
        let folder = tempdir().unwrap();
        let changes = [
            "checkpoint_seconds = 0.0",
            "dropout = 0.1",
            "guessed = 0.1",
            "pair_decay = 2.0",
            "window = 16",
            kernels,
        ];
        let config = tiny_config(folder.path(), &changes);
        let book = write(folder.path(), "book.txt", encoding_rs::GB18030.encode(&language('也', 100, 1)).0);
        let options = ["--config", &config, "--steps", "40", "--encoding", "gb18030"];
        let (out, unbroken) = (folder.path().join("run"), folder.path().join("unbroken"));
        interrupt(train_command(&book, &out, &options), || out.join("log.csv").exists());

        assert_refused(train(&book, &out, &options), "--resume");
        assert_refused(train(&book, &out, &["--resume", "--seed", "9"]), "other options");
        resume(&out).success();
        train(&book, &unbroken, &options).success();
        assert!(fs::read(model_file(&out)).unwrap() == fs::read(model_file(&unbroken)).unwrap(), "{kernels}");
        assert_eq!(losses(&out), losses(&unbroken));
    }
}

#[test]
fn a_finished_model_is_replaced_only_when_asked() {
    let folder = tempdir().unwrap();
    let out = folder.path();
    train(SAMPLE, out, &["--preset", "tiny", "--steps", "2"]).success();
    assert_refused(train(SAMPLE, out, &["--preset", "tiny", "--steps", "3"]), "--overwrite");
    assert_refused(resume(out), "finished");
    assert_eq!(info(out)["training"][0]["steps"], 2);
    train(SAMPLE, out, &["--preset", "tiny", "--steps", "3", "--overwrite"]).success();
    assert_eq!(info(out)["training"][0]["steps"], 3);
}

#[test]
fn a_slip_in_the_options_leaves_an_unfinished_run_as_it_was() {
    let folder = tempdir().unwrap();
    let out = unfinished_run(SAMPLE, folder.path());
    let contents = || -> BTreeMap<_, _> {
        let paths = fs::read_dir(&out).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
    };
    let before = contents();
    assert_refused(train("typo", &out, &["--overwrite"]), "typo");
    for option in ["--exclude", "--from", "--teacher", "--config"] {
        assert_refused(train(SAMPLE, &out, &["--overwrite", option, "typo"]), "typo");
    }
    assert!(contents() == before);
}

#[test]
fn a_replacement_that_is_killed_before_its_first_checkpoint_starts_again() {
    let folder = tempdir().unwrap();
    let out = folder.path();
    train(SAMPLE, out, &["--preset", "tiny", "--steps", "2"]).success();
    let replacement = train_command(SAMPLE, out, &["--preset", "tiny", "--steps", "77", "--overwrite"]);
    interrupt(replacement, || fs::read_to_string(out.join("job.json")).unwrap().contains("\"steps\": 77"));
    assert_eq!(info(out)["training"][0]["steps"], 2);
    resume(out).success();
    assert_eq!(info(out)["training"][0]["steps"], 77);
}

#[test]
fn a_damaged_checkpoint_or_a_changed_text_is_not_resumed() {
    let folder = tempdir().unwrap();
    let out = unfinished_run(&write(folder.path(), "book.txt", language('也', 100, 1)), folder.path());
    write(folder.path(), "book.txt", language('也', 100, 2));
    assert_refused(resume(&out), "text has changed");

    let mut state = fs::read(out.join("resume.safetensors")).unwrap();
    let middle = state.len() / 2;
    state[middle] ^= 1;
    write(&out, "resume.safetensors", state);
    assert_refused(resume(&out), "checksum");
}
