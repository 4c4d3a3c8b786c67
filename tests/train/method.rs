//! The parts of the method: optimisers, guessing, decay and teachers.

use std::fs;

use tempfile::tempdir;

use crate::*;

/// The loss at each step of a short run, and its model.
fn short_run(changes: &[&str]) -> (Vec<f64>, Vec<u8>) {
    let folder = tempdir().unwrap();
    let common = ["checkpoint_seconds = 0.0", "window = 24", "workers = 2"];
    let config = tiny_config(folder.path(), &[&common, changes].concat());
    train(SAMPLE, folder.path(), &["--config", &config, "--steps", "36"]).success();
    (losses(folder.path()), fs::read(model_file(folder.path())).unwrap())
}

#[test]
fn weights_that_stay_on_a_device_learn_as_the_hosts_do() {
    for method in [
        &["optimiser = 'muon'", "guessed = 0.1", "pair_decay = 20.0"][..],
        &["optimiser = 'adamw'", "pairs = 0"],
    ] {
        let [host, device] = ["kernels = 'f32'", "kernels = 'composed'"]
            .map(|kernels| short_run(&[method, &[kernels]].concat()));
        assert!(
            host.0.iter().zip(&device.0).all(|(a, b)| (a - b).abs() < 0.01 * a),
            "{:?}\n{:?}",
            host.0,
            device.0
        );
        assert!((pair_size(&host.1) - pair_size(&device.1)).abs() <= 0.02 * pair_size(&host.1));
    }
}

#[test]
fn pair_embeddings_decay_if_asked() {
    let [kept, decayed] =
        ["pair_decay = 0.0", "pair_decay = 50.0"].map(|decay| pair_size(&short_run(&[decay]).1));
    assert!(decayed < kept / 2.0, "{kept} and {decayed}");
}

#[test]
fn guessing_changes_what_is_learnt_and_adds_nothing_to_the_model() {
    let [plain, guessing] = ["guessed = 0.0", "guessed = 0.1"].map(|share| short_run(&[share]).1);
    let names = |model| {
        let tensors = SafeTensors::deserialize(model).unwrap();
        tensors.names().into_iter().map(String::from).collect::<std::collections::BTreeSet<_>>()
    };
    assert!(plain != guessing && names(&plain) == names(&guessing));
}

#[test]
fn a_student_learns_from_a_teacher_on_text_without_marks() {
    let folder = tempdir().unwrap();
    let (teacher, student) = (folder.path().join("teacher"), folder.path().join("student"));
    let options = ["--preset", "tiny", "--steps", "60"];
    train(write(folder.path(), "marked.txt", language('也', 300, 1)), &teacher, &options).success();
    let unmarked = write(folder.path(), "bare.txt", bare(&language('也', 300, 2)));
    assert_refused(train(&unmarked, &student, &options), "punctuated");

    train(&unmarked, &student, &[&options[..], &["--teacher", teacher.to_str().unwrap()]].concat()).success();
    let unseen = language('也', 10, 3);
    assert_eq!(tagged(&student, &unseen), unseen);
    assert_eq!(info(&student)["marks"], "，。");

    let punctuator = judou::Punctuator::new(judou::model::load(teacher.to_str().unwrap()).unwrap());
    let marks = punctuator.annotate(&bare(&unseen)).unwrap().marks;
    assert!(marks.iter().all(|mark| mark.confidence > 0.5), "no probability goes to untaught marks");
}

#[test]
fn only_a_tagger_takes_a_teacher() {
    let out = tempdir().unwrap();
    assert_refused(train(SAMPLE, out.path(), &["--preset", "crf", "--teacher", "fast"]), "only a tagger");
}
