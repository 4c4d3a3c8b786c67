use std::fs;
use std::process::Stdio;

use assert_cmd::assert::OutputAssertExt;
use judou::model::checkpoint::Checkpoint;
use judou::model::{self, Info};
use judou::text::Text;
use judou::train::{Config, PRESETS};
use tempfile::tempdir;

use crate::{assert_refused, judou, model_file, tiny_config, train, train_command};

fn info(out: &std::path::Path) -> Info {
    Checkpoint::open(&model_file(out)).unwrap().info
}

fn model_bytes(options: &[&str]) -> Vec<u8> {
    let out = tempdir().unwrap();
    train(out.path(), options).success();
    fs::read(model_file(out.path())).unwrap()
}

#[test]
fn a_run_learns_and_leaves_a_model_a_log_and_a_curve() {
    let folder = tempdir().unwrap();
    let config = tiny_config(folder.path(), &[("checkpoint_seconds = 20.0", "checkpoint_seconds = 0.0")]);
    let out = folder.path().join("run");
    train(&out, &["--config", &config, "--steps", "40"]).success().stdout("");

    let mut log = csv::Reader::from_path(out.join("log.csv")).unwrap();
    let rows: Vec<judou::train::LogRow> = log.deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 40);
    assert!(rows[39].loss < rows[0].loss / 4.0, "{rows:?}");
    assert!(fs::read_to_string(out.join("curve.svg")).unwrap().starts_with("<svg"));
    assert_eq!(info(&out).training[0].sources[0].name, "sample");
    let tagged =
        judou().args(["tag", "--text", "白日依山盡黃河入海流", "--model"]).arg(&out).output().unwrap();
    assert_eq!(Text::parse(String::from_utf8(tagged.stdout).unwrap().trim()).len(), 10);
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
    train(out.path(), &["--preset", "tiny", "--minutes", "0.01"]).success();
    let steps = info(out.path()).training[0].steps.to_string();
    assert!(
        fs::read(model_file(out.path())).unwrap() == model_bytes(&["--preset", "tiny", "--steps", &steps])
    );
}

#[test]
fn a_killed_run_resumes_to_the_same_model() {
    let folder = tempdir().unwrap();
    let changes =
        [("checkpoint_seconds = 20.0", "checkpoint_seconds = 0.0"), ("\ndropout = 0.0", "\ndropout = 0.1")];
    let options = ["--config", &tiny_config(folder.path(), &changes), "--steps", "80"];
    let out = folder.path().join("run");
    let mut child = train_command(&out, &options).stderr(Stdio::null()).spawn().unwrap();
    while !out.join("log.csv").exists() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    child.kill().unwrap();
    child.wait().unwrap();

    assert_refused(train(&out, &options), "--resume");
    assert_refused(train(&out, &["--resume", "--seed", "9"]), "other options");
    judou().args(["train", "--resume", "--threads", "1", "--out"]).arg(&out).assert().success();
    assert!(fs::read(model_file(&out)).unwrap() == model_bytes(&options));
    assert_eq!(fs::read_to_string(out.join("log.csv")).unwrap().lines().count(), 81);
}

#[test]
fn a_finished_model_is_replaced_only_when_asked() {
    let out = tempdir().unwrap();
    train(out.path(), &["--preset", "tiny", "--steps", "2"]).success();
    assert_refused(train(out.path(), &["--preset", "tiny", "--steps", "3"]), "--overwrite");
    assert_refused(train(out.path(), &["--resume"]), "finished");
    assert_eq!(info(out.path()).training[0].steps, 2);
    train(out.path(), &["--preset", "tiny", "--steps", "3", "--overwrite"]).success();
    assert_eq!(info(out.path()).training[0].steps, 3);
}

#[test]
fn every_weight_tensor_is_moved_by_its_gradient() {
    let folder = tempdir().unwrap();
    for kernels in ["\"fast\"", "\"composed\""] {
        let changes = [
            ("\"fast\"", kernels),
            ("decoder_layers = 0", "decoder_layers = 1"),
            ("weight_decay = 0.02", "weight_decay = 0.0"),
        ];
        let config = tiny_config(folder.path(), &changes);
        let [early, late] = ["2", "6"].map(|steps| model_bytes(&["--config", &config, "--steps", steps]));
        let [early, late] =
            [&early, &late].map(|bytes| safetensors::SafeTensors::deserialize(bytes).unwrap());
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
fn fine_tuning_keeps_the_history_and_learns_new_characters() {
    let folder = tempdir().unwrap();
    let (base, tuned, book) =
        (folder.path().join("base"), folder.path().join("tuned"), folder.path().join("book.txt"));
    train(&base, &["--preset", "tiny", "--steps", "5"]).success();
    let lines = [
        "關關雎鳩，在河之洲。窈窕淑女，君子好逑。",
        "參差荇菜，左右流之。窈窕淑女，寤寐求之。",
        "參差荇菜，左右采之。窈窕淑女，琴瑟友之。",
    ];
    fs::write(&book, lines.join("\n")).unwrap();
    judou().arg("train").arg(&book).arg("--from").arg(&base).arg("--out").arg(&tuned).assert().success();

    let id = |out, c| {
        model::open_checkpoint(std::path::Path::to_str(out).unwrap()).unwrap().vocabulary().unwrap().id(c)
    };
    assert_eq!(id(&base, '窈'), judou::text::Vocabulary::UNSEEN);
    assert_ne!(id(&tuned, '窈'), judou::text::Vocabulary::UNSEEN);
    assert_eq!(id(&tuned, '之'), id(&base, '之'));
    assert_eq!((info(&tuned).training.len(), info(&tuned).config), (2, info(&base).config));
}

#[test]
fn a_run_can_record_what_rounding_to_int8_costs() {
    let folder = tempdir().unwrap();
    let config = tiny_config(folder.path(), &[("score_f32 = false", "score_f32 = true")]);
    let out = folder.path().join("run");
    train(&out, &["--config", &config, "--steps", "60"]).success();
    let scores = info(&out).scores;
    let breaks: Vec<_> = scores
        .keys()
        .filter_map(|name| name.strip_prefix("unrounded "))
        .filter(|name| name.ends_with("break"))
        .collect();
    assert!(breaks.iter().any(|&name| scores[name] > 50.0), "{scores:?}");
    assert!(
        breaks.iter().all(|&name| (scores[name] - scores[&format!("unrounded {name}")]).abs() < 5.0),
        "{scores:?}"
    );
}

#[test]
fn a_bad_configuration_or_corpus_is_named() {
    let folder = tempdir().unwrap();
    let out = folder.path().join("run");
    let with = |from, to| train(&out, &["--config", &tiny_config(folder.path(), &[(from, to)])]);
    assert_refused(with("lanes =", "lames ="), "lames");
    assert_refused(with("hidden = 32", "hidden = 0"), "hidden must be");
    assert_refused(with("window = 64", "window = 0"), "window must be");
    let bare = folder.path().join("bare.txt");
    fs::write(&bare, "床前明月光疑是地上霜舉頭望明月低頭思故鄉").unwrap();
    assert_refused(judou().arg("train").arg(&bare).arg("--out").arg(&out).assert(), "punctuated");
}

#[test]
fn every_preset_reads_back_from_its_printed_form() {
    for (name, _) in PRESETS {
        let printed = Config::preset(name).unwrap().to_toml();
        assert_eq!(Config::parse(name, &printed).unwrap().to_toml(), printed);
    }
}
