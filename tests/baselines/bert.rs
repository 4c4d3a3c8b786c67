//! BERT and RoBERTa taggers, on tiny networks whose weights follow a formula.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use candle_core::{Device, Tensor};
use judou::model::{self, Scores};
use judou::text::{Stop, Text};
use serde_json::json;

const MARK_LABELS: [&str; 3] = ["O", "B-,", "。"];

/// Writes a model as Python's transformers would; `tiny_bert.py` builds the same one there.
pub fn write_tiny(folder: &Path, kind: &str) {
    write_config(folder, kind, MARK_LABELS);
    fs::write(folder.join("vocab.txt"), "[UNK]\n[PAD]\n[CLS]\n[SEP]\n学\n而\n时\n习\n之\n##之\n").unwrap();
    let mut shapes = Vec::new();
    for (table, rows) in [("word", 10), ("position", 20), ("token_type", 2)] {
        shapes.push((format!("{kind}.embeddings.{table}_embeddings.weight"), vec![rows, 8]));
    }
    let in_layer = |name| format!("{kind}.encoder.layer.0.{name}");
    for (name, shape) in [
        (format!("{kind}.embeddings.LayerNorm"), vec![8]),
        (in_layer("attention.self.query"), vec![8, 8]),
        (in_layer("attention.self.key"), vec![8, 8]),
        (in_layer("attention.self.value"), vec![8, 8]),
        (in_layer("attention.output.dense"), vec![8, 8]),
        (in_layer("attention.output.LayerNorm"), vec![8]),
        (in_layer("intermediate.dense"), vec![16, 8]),
        (in_layer("output.dense"), vec![8, 16]),
        (in_layer("output.LayerNorm"), vec![8]),
        ("classifier".into(), vec![3, 8]),
    ] {
        shapes.push((format!("{name}.bias"), vec![shape[0]]));
        shapes.push((format!("{name}.weight"), shape));
    }
    let fill = |(name, shape): (String, Vec<usize>)| {
        let phase: f64 = name.bytes().map(f64::from).sum();
        let values = (0..shape.iter().product()).map(|i: usize| ((i * i) as f64 * 0.37 + phase).sin() as f32);
        (name, Tensor::from_vec(values.collect(), shape, &Device::Cpu).unwrap())
    };
    let tensors: HashMap<_, _> = shapes.into_iter().map(fill).collect();
    candle_core::safetensors::save(&tensors, folder.join("model.safetensors")).unwrap();
}

fn write_config(folder: &Path, kind: &str, labels: [&str; 3]) {
    let config = json!({
        "model_type": kind, "vocab_size": 10, "hidden_size": 8, "num_hidden_layers": 1,
        "num_attention_heads": 2, "intermediate_size": 16, "hidden_act": "gelu", "hidden_dropout_prob": 0.1,
        "max_position_embeddings": 20, "type_vocab_size": 2, "initializer_range": 0.02,
        "layer_norm_eps": 1e-12, "pad_token_id": 1,
        "id2label": {"0": labels[0], "1": labels[1], "2": labels[2]},
    });
    fs::write(folder.join("config.json"), config.to_string()).unwrap();
}

fn score(kind: &str, text: &str) -> Vec<Scores> {
    score_after(kind, text, |_| {})
}

fn score_after(kind: &str, text: &str, change: impl Fn(&Path)) -> Vec<Scores> {
    let folder = tempfile::tempdir().unwrap();
    write_tiny(folder.path(), kind);
    change(folder.path());
    let model = model::load(folder.path().to_str().unwrap()).unwrap();
    model.score(&[&Text::parse(text)]).unwrap().remove(0)
}

#[test]
fn probabilities_match_pythons_transformers() {
    let bert = [0.0014762, 0.0014377, 0.0016816, 0.0015958, 0.0014777];
    let roberta = [0.594424, 0.583351, 0.556768, 0.544384, 0.527496];
    for (kind, commas) in [("bert", bert), ("roberta", roberta)] {
        let scores = score(kind, "学而时习乎");
        assert_eq!(scores.len(), commas.len());
        for (scores, expected) in scores.iter().zip(commas) {
            let comma = scores.stop[Stop::Comma as usize];
            assert!((comma / expected - 1.0).abs() < 1e-3, "{kind}: {comma} is not {expected}");
        }
    }
}

#[test]
fn traditional_text_is_folded_for_a_simplified_vocabulary() {
    assert_eq!(score("roberta", "學而時習之"), score("roberta", "学而时习之"));
    assert_ne!(score("roberta", "學而時習之"), score("roberta", "乎而乎乎之"));
}

#[test]
fn a_text_longer_than_the_positions_is_scored_in_windows() {
    // Windows hold 16 characters, of which 2 at each inner end are only context.
    let chars: Vec<char> = "学而时习之而学之习时时学而之习学学之而时习习而学时之之学习而时".chars().collect();
    let part = |range: std::ops::Range<usize>| score("roberta", &String::from_iter(&chars[range]));
    let whole = part(0..chars.len());
    assert_eq!(whole.len(), chars.len());
    assert_eq!(whole[..14], part(0..16)[..14]);
    assert_eq!(whole[14..26], part(12..28)[2..14]);
    assert_eq!(whole[26..], part(24..chars.len())[2..]);
}

#[test]
fn a_folder_may_have_tokenizer_json_in_place_of_vocab_txt() {
    let as_transformers_5 = |folder: &Path| {
        let list = fs::read_to_string(folder.join("vocab.txt")).unwrap();
        let vocab: HashMap<&str, u32> = list.lines().zip(0..).collect();
        let tokenizer = json!({"added_tokens": [], "model": {"type": "WordPiece", "vocab": vocab}});
        fs::write(folder.join("tokenizer.json"), tokenizer.to_string()).unwrap();
        fs::remove_file(folder.join("vocab.txt")).unwrap();
    };
    assert_eq!(score_after("roberta", "学而时习乎", as_transformers_5), score("roberta", "学而时习乎"));
}

#[test]
fn files_saved_by_a_windows_editor_read_the_same() {
    let resave = |folder: &Path| {
        for path in ["config.json", "vocab.txt"].map(|file| folder.join(file)) {
            let text = fs::read_to_string(&path).unwrap().replace('\n', "\r\n");
            fs::write(path, format!("\u{feff}{text}")).unwrap();
        }
    };
    assert_eq!(score_after("roberta", "学而时习乎", resave), score("roberta", "学而时习乎"));
}

#[test]
fn labels_name_a_stop_or_a_place_in_the_clause() {
    let [_, second, third, ..] = score("roberta", "学而")[0].stop;
    let by_label = [1.0 - second - third, second, third];
    let (comma, period) = (Some(Stop::Comma), Some(Stop::Period));
    for (labels, stops) in [
        (["O", "COMMA", "PERIOD"], [None, comma, period]),
        (["0", "B-？", "I-，"], [None, Some(Stop::Question), comma]),
        (["B", "M", "E"], [None, None, period]),
        (["m", "s", "e"], [None, period, period]),
        (["B-SEG", "S-SEG", "E-SEG"], [None, period, period]),
        (["M-，", "E-，", "S-。"], [None, comma, period]),
    ] {
        let mut expected = [0.0; Stop::CLASSES];
        stops.into_iter().zip(by_label).for_each(|(stop, p)| expected[Stop::class(stop)] += p);
        let found = score_after("roberta", "学而", |folder| write_config(folder, "roberta", labels))[0].stop;
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{labels:?}: {found:?}");
    }
}

#[test]
fn other_models_are_refused_with_the_reason() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = || model::load(folder.path().to_str().unwrap()).err().unwrap().to_string();
    for entities in [["O", "B-PER", "I-PER"], ["B-PER", "E-PER", "S-PER"]] {
        write_config(folder.path(), "bert", entities);
        assert!(refusal().contains("not a punctuator"), "{}", refusal());
    }
    write_config(folder.path(), "gpt2", MARK_LABELS);
    assert!(refusal().contains("a gpt2 model"), "{}", refusal());
    write_tiny(folder.path(), "bert");
    fs::write(folder.path().join("model.safetensors"), "<html>").unwrap();
    assert!(refusal().contains("truncated or damaged"), "{}", refusal());
}
