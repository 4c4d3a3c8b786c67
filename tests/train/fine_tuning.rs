//! `--from`.

use std::fs;

use tempfile::{TempDir, tempdir};

use crate::*;

/// A folder with a model, `base`, of the language whose clauses end in 也.
fn with_base() -> (TempDir, String) {
    let folder = tempdir().unwrap();
    let (book, base) =
        (write(folder.path(), "first.txt", language('也', 300, 1)), folder.path().join("base"));
    train(book, &base, &["--preset", "tiny", "--steps", "60"]).success();
    (folder, base.display().to_string())
}

fn is_same_model(a: &Path, b: &str) -> bool {
    fs::read(model_file(a)).unwrap() == fs::read(model_file(b.as_ref())).unwrap()
}

#[test]
fn fine_tuning_learns_new_characters_and_keeps_the_sizes_and_the_history() {
    // Without the words that begin a clause, nothing that the base knows shows a pause.
    let dialect = |lines, seed| language('矣', lines, seed).replace(['其', '而'], "");
    let ((folder, base), unseen) = (with_base(), dialect(10, 3));
    let (book, tuned) = (write(folder.path(), "second.txt", dialect(400, 2)), folder.path().join("tuned"));
    train(book, &tuned, &["--from", &base, "--preset", "tiny", "--steps", "40"]).success();
    assert!(wrong_pauses(base.as_ref(), &unseen) > 5);
    assert_eq!(tagged(&tuned, &unseen), unseen);
    assert_eq!(info(&tuned)["config"], info(base.as_ref())["config"]);
    assert_eq!(info(&tuned)["training"].as_array().unwrap().len(), 2);
}

#[test]
fn too_little_text_is_said_to_be_so_and_leaves_the_base() {
    let (folder, base) = with_base();
    let (book, tuned) =
        (write(folder.path(), "short.txt", language('矣', 85, 2)), folder.path().join("tuned"));
    let said = messages(train(book, &tuned, &["--from", &base]).success());
    assert!(said.contains("too little") && !said.contains("break "), "{said}");
    assert!(is_same_model(&tuned, &base));
}

#[test]
fn a_run_that_gains_nothing_leaves_the_base() {
    let (folder, base) = with_base();
    let (book, tuned) =
        (write(folder.path(), "more.txt", language('也', 300, 2)), folder.path().join("tuned"));
    let said = messages(train(book, &tuned, &["--from", &base, "--steps", "3"]).success());
    assert!(said.contains("no clear gain") && tuned.join("rejected.safetensors").exists(), "{said}");
    assert!(is_same_model(&tuned, &base));
}

#[test]
fn both_built_in_models_can_be_fine_tuned_into_files_that_stand_alone() {
    let folder = tempdir().unwrap();
    let config =
        write(folder.path(), "small.toml", "[train]\nlanes = 1\nwindow = 16\n[corpus]\ndevelopment = 0");
    let poem = "白日依山盡，黃河入海流。欲窮千里目，更上一層樓。";
    for (base, hidden) in [("fast", 256), ("best", 384)] {
        let (tuned, untouched) = (folder.path().join(base), folder.path().join(format!("{base}-again")));
        train(SAMPLE, &tuned, &["--from", base, "--config", &config, "--steps", "1"]).success();
        assert_eq!(
            (
                &info(&tuned)["config"]["hidden"],
                &info(&tuned)["training"].as_array().unwrap().last().unwrap()["steps"]
            ),
            (&hidden.into(), &1.into())
        );
        assert!(messages(train(SAMPLE, &untouched, &["--from", base]).success()).contains("too little"));
        assert_eq!([tagged(&tuned, poem), tagged(&untouched, poem)], [poem; 2]);
    }
}
