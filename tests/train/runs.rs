//! Whole runs from scratch, and their configuration.

use std::fs;
use std::path::Path;

use assert_cmd::assert::OutputAssertExt;
use tempfile::tempdir;

use crate::*;

#[test]
fn a_run_learns_and_leaves_a_model_a_log_and_a_curve() {
    let folder = tempdir().unwrap();
    let config = tiny_config(folder.path(), &["checkpoint_seconds = 0.0"]);
    let (book, out) = (write(folder.path(), "book.txt", language('也', 300, 1)), folder.path().join("run"));
    train(book, &out, &["--config", &config, "--steps", "60"]).success().stdout("");

    let losses = losses(&out);
    assert!(losses.len() == 60 && losses[59] < losses[0] / 10.0, "{losses:?}");
    assert!(fs::read_to_string(out.join("curve.svg")).unwrap().starts_with("<svg"));
    assert_eq!(info(&out)["training"][0]["sources"][0]["name"], "book.txt");
    let unseen = language('也', 10, 2);
    assert_eq!(tagged(&out, &unseen), unseen);
}

#[test]
fn a_model_writes_no_mark_that_it_was_not_taught() {
    let prose = "子曰學而時習之不亦說乎有朋自遠方來不亦樂乎論語者孔子應答弟子時人之語也";
    for steps in ["1", "100"] {
        let out = tempdir().unwrap();
        let poems = write(out.path(), "book.txt", language('也', 100, 1));
        train(poems, out.path(), &["--preset", "tiny", "--steps", steps]).success();
        assert_eq!(info(out.path())["marks"], "，。");
        assert_eq!(tagged(out.path(), prose).replace(['，', '。'], ""), prose);
    }
}

fn model_bytes(options: &[&str]) -> Vec<u8> {
    let out = tempdir().unwrap();
    train(SAMPLE, out.path(), options).success();
    fs::read(model_file(out.path())).unwrap()
}

#[test]
fn one_seed_and_step_count_give_one_model() {
    let with_seed = |seed| model_bytes(&["--preset", "tiny", "--steps", "8", "--seed", seed]);
    assert!(with_seed("1") == with_seed("1"));
    assert!(with_seed("1") != with_seed("2"));
}

#[test]
fn a_timed_run_equals_one_of_the_step_count_that_it_records() {
    let out = tempdir().unwrap();
    train(SAMPLE, out.path(), &["--preset", "tiny", "--minutes", "0.01"]).success();
    let steps = info(out.path())["training"][0]["steps"].to_string();
    assert!(
        fs::read(model_file(out.path())).unwrap() == model_bytes(&["--preset", "tiny", "--steps", &steps])
    );
}

#[test]
fn every_weight_tensor_is_moved_by_its_gradient() {
    let folder = tempdir().unwrap();
    for kernels in ["kernels = 'fast'", "kernels = 'composed'"] {
        let config = tiny_config(folder.path(), &[kernels, "decoder_layers = 1", "weight_decay = 0.0"]);
        let [early, late] = ["2", "6"].map(|steps| model_bytes(&["--config", &config, "--steps", steps]));
        let [early, late] = [&early, &late].map(|bytes| SafeTensors::deserialize(bytes).unwrap());
        let learnt: Vec<_> = early
            .iter()
            .filter(|(name, tensor)| {
                (name.ends_with(".weight") || name.ends_with(".bias")) && !tensor.data().is_empty()
            })
            .collect();
        assert_eq!(learnt.len(), 4 * 4 * 2 + 3 * 2 + 1 + 2);
        for (name, tensor) in learnt {
            assert!(tensor.data() != late.tensor(name).unwrap().data(), "{name} under {kernels}");
        }
    }
}

#[test]
fn a_run_can_record_what_rounding_to_int8_costs() {
    let folder = tempdir().unwrap();
    let config = tiny_config(folder.path(), &["score_f32 = true"]);
    let book = write(folder.path(), "book.txt", language('也', 1000, 1));
    train(book, folder.path(), &["--config", &config, "--steps", "30"]).success();
    let scores = &info(folder.path())["scores"];
    let [rounded, exact] =
        ["prose break", "unrounded prose break"].map(|name| scores[name].as_f64().unwrap());
    assert!(exact > 90.0 && (rounded - exact).abs() < 1.0, "{scores}");
}

#[test]
fn a_bad_configuration_or_corpus_is_named() {
    let folder = tempdir().unwrap();
    let out = folder.path().join("run");
    let with = |toml| train(SAMPLE, &out, &["--config", &write(folder.path(), "bad.toml", toml)]);
    assert_refused(with("[train]\nlames = 3"), "bad.toml:2: unknown field `lames`");
    assert_refused(with("[model]\nkind = 'tagger'\nhidden = 0"), "hidden must be");
    assert_refused(with("[train]\nwindow = 0"), "window must be");
    assert_refused(with("[corpus.weights]\nsample = 0"), "weight of 0");
    let bare = write(folder.path(), "bare.txt", "床前明月光疑是地上霜舉頭望明月低頭思故鄉");
    assert_refused(train(bare, &out, &[]), "punctuated");
    assert!(!out.exists());
}

#[test]
fn every_preset_reads_back_from_its_printed_form() {
    let folder = tempdir().unwrap();
    let print = |options: [&str; 2]| {
        judou().args(["train", "--print-config"]).args(options).assert().success().get_output().stdout.clone()
    };
    for preset in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/train/presets")).unwrap() {
        let printed = print(["--preset", preset.unwrap().path().file_stem().unwrap().to_str().unwrap()]);
        assert_eq!(print(["--config", &write(folder.path(), "printed.toml", &printed)]), printed);
    }
}

#[test]
fn a_configuration_printed_by_the_first_release_still_trains() {
    let out = tempdir().unwrap();
    train(SAMPLE, out.path(), &["--config", "tests/train/first-release.toml", "--steps", "2"]).success();
    assert_eq!(info(out.path())["config"]["hidden"], 32);
}

#[test]
fn a_run_goes_on_when_nobody_reads_its_messages() {
    let out = tempdir().unwrap();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = train_command(SAMPLE, out.path(), &["--preset", "tiny", "--steps", "3"]);
    assert!(command.stderr(writer).status().unwrap().success());
    assert_eq!(info(out.path())["training"][0]["steps"], 3);
}
