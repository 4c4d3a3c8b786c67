//! BERT and RoBERTa token classifiers whose labels are marks, as Python's transformers saves them.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use candle_core::{DType, Device, IndexOp, Module, Tensor};
use candle_nn::{Linear, VarBuilder};
use candle_transformers::models::bert::{BertModel, Config};
use serde::Deserialize;

use crate::model::{Error, Info, Model, Scores};
use crate::text::{Fold, Mark, Stop, Text};

const POSITIONS: &str = "embeddings.position_embeddings.weight";
/// A vocabulary that lacks one of these was made from simplified text.
const COMMON_TRADITIONAL: &str = "為國學說見門長東";

#[derive(Deserialize)]
struct Head {
    model_type: String,
    #[serde(default)]
    id2label: BTreeMap<usize, String>,
}

pub struct Bert {
    encoder: BertModel,
    classifier: Linear,
    /// The [`Stop::class`] of each label.
    classes: Vec<usize>,
    tokens: Tokens,
    /// The most characters that fit beside `[CLS]` and `[SEP]`.
    window: usize,
    info: Info,
}

impl Bert {
    /// `find` gives the place of each further file, so weights are fetched only for a model that can run.
    pub fn open(
        name: &str,
        config: &Path,
        find: impl Fn(&str) -> Result<Option<PathBuf>, Error>,
    ) -> Result<Self, Error> {
        let unsuitable = |reason: &str| Error::Unsuitable { name: name.into(), reason: reason.into() };
        let bad_config = |error: serde_json::Error| unsuitable(&format!("config.json: {error}"));
        let json: serde_json::Value = serde_json::from_str(&read(config)?).map_err(bad_config)?;
        let head = Head::deserialize(&json).map_err(bad_config)?;
        if !["bert", "roberta"].contains(&head.model_type.as_str()) {
            return Err(unsuitable(&format!("a {} model; only bert and roberta can run", head.model_type)));
        }
        let stops: Vec<_> = head.id2label.values().map(|label| stop_of(label)).collect();
        let marks: String =
            Stop::ALL.into_iter().filter(|&s| stops.contains(&Some(s))).map(Stop::glyph).collect();
        if marks.is_empty() {
            return Err(unsuitable("not a punctuator: none of the labels in its config.json is a mark"));
        }

        let mut config = Config::deserialize(&json).map_err(bad_config)?;
        // RoBERTa numbers its positions from just after the padding token.
        let first_position = if head.model_type == "roberta" { config.pad_token_id + 1 } else { 0 };
        config.max_position_embeddings = config.max_position_embeddings.saturating_sub(first_position);
        if config.max_position_embeddings < 3 || config.num_attention_heads == 0 {
            return Err(unsuitable("config.json allows no positions or no heads"));
        }
        let vocabulary = find("vocab.txt")?.ok_or_else(|| unsuitable("it has no vocab.txt"))?;
        let tokens = Tokens::new(&read(&vocabulary)?)
            .ok_or_else(|| unsuitable("vocab.txt lacks [CLS], [SEP] or [UNK]"))?;

        let stored = if let Some(path) = find("model.safetensors")? {
            candle_core::safetensors::load(path, &Device::Cpu).map(Vec::from_iter)
        } else if let Some(path) = find("pytorch_model.bin")? {
            candle_core::pickle::read_all(path)
        } else {
            return Err(unsuitable("it has neither model.safetensors nor pytorch_model.bin"));
        };
        let (encoder, classifier, parameters) = stored
            .and_then(|stored| assemble(stored, &head, &config, first_position))
            .map_err(|error| Error::Damaged { name: name.into(), reason: error.to_string() })?;
        let info = Info {
            architecture: format!("{} layers of {}", config.num_hidden_layers, config.hidden_size),
            kind: head.model_type,
            config: json,
            parameters,
            characters: tokens.ids.len(),
            marks,
            ..Info::default()
        };
        let classes = stops.into_iter().map(Stop::class).collect();
        Ok(Self { encoder, classifier, classes, tokens, window: config.max_position_embeddings - 2, info })
    }

    /// Scores a text in overlapping windows, so that every character has context on both sides.
    fn score_text(&self, chars: &[char]) -> Result<Vec<Scores>, Error> {
        let margin = self.window / 8;
        let mut scores = Vec::with_capacity(chars.len());
        while scores.len() < chars.len() {
            let start = scores.len().saturating_sub(margin);
            let end = chars.len().min(start + self.window);
            let keep_to = if end == chars.len() { end } else { end - margin };
            let window = self.score_window(&chars[start..end])?;
            scores.extend_from_slice(&window[scores.len() - start..keep_to - start]);
        }
        Ok(scores)
    }

    fn score_window(&self, chars: &[char]) -> Result<Vec<Scores>, Error> {
        let ids = Tensor::new(self.tokens.encode(chars), &Device::Cpu)?.unsqueeze(0)?;
        let hidden = self.encoder.forward(&ids, &ids.zeros_like()?, None)?.i((0, 1..=chars.len()))?;
        let labels = candle_nn::ops::softmax_last_dim(&self.classifier.forward(&hidden)?)?;
        let gather = |probabilities: Vec<f32>| {
            let mut stop = [0.0; Stop::CLASSES];
            self.classes.iter().zip(probabilities).for_each(|(&class, p)| stop[class] += p);
            Scores::of_stops(stop)
        };
        Ok(labels.to_vec2()?.into_iter().map(gather).collect())
    }
}

impl Model for Bert {
    fn score(&self, texts: &[&Text]) -> Result<Vec<Vec<Scores>>, Error> {
        texts.iter().map(|text| self.score_text(&text.chars)).collect()
    }

    fn info(&self) -> &Info {
        &self.info
    }
}

fn read(path: &Path) -> Result<String, Error> {
    std::fs::read_to_string(path).map_err(|cause| Error::Io { path: path.into(), cause })
}

/// The encoder, the classifier and their number of parameters.
fn assemble(
    stored: Vec<(String, Tensor)>,
    head: &Head,
    config: &Config,
    first_position: usize,
) -> candle_core::Result<(BertModel, Linear, usize)> {
    let prefix = format!("{}.", head.model_type);
    let mut tensors = HashMap::new();
    for (name, mut tensor) in stored {
        let name = name.trim_start_matches(&prefix).replace(".gamma", ".weight").replace(".beta", ".bias");
        if name == POSITIONS {
            tensor = tensor.narrow(0, first_position, config.max_position_embeddings)?;
        }
        tensors.insert(name, tensor);
    }
    let parameters = tensors.values().map(Tensor::elem_count).sum();
    let weights = VarBuilder::from_tensors(tensors, DType::F32, &Device::Cpu);
    let classifier = candle_nn::linear(config.hidden_size, head.id2label.len(), weights.pp("classifier"))?;
    Ok((BertModel::load(weights, config)?, classifier, parameters))
}

/// The stop that a label such as `，`, `B-,` or `PERIOD` puts after its character.
fn stop_of(label: &str) -> Option<Stop> {
    let label = label.split_once('-').map_or(label, |(_, mark)| mark);
    Some(match label.to_uppercase().as_str() {
        "," | "COMMA" => Stop::Comma,
        "." | "PERIOD" => Stop::Period,
        "\\" => Stop::Enumeration,
        ";" | "SEMICOLON" => Stop::Semicolon,
        ":" | "COLON" => Stop::Colon,
        "?" | "QUESTION" => Stop::Question,
        "!" | "EXCLAMATION" => Stop::Exclamation,
        _ => label.chars().find_map(|c| match Mark::from_char(c)? {
            Mark::Stop(stop) => Some(stop),
            _ => None,
        })?,
    })
}

/// A WordPiece vocabulary, used one character a token.
struct Tokens {
    ids: HashMap<char, u32>,
    simplified: bool,
    start: u32,
    end: u32,
    unknown: u32,
}

impl Tokens {
    fn new(list: &str) -> Option<Self> {
        let special = |name| list.lines().position(|token| token == name).map(|id| id as u32);
        let ids: HashMap<char, u32> =
            list.lines().zip(0..).filter_map(|(token, id)| Some((token.parse().ok()?, id))).collect();
        let simplified = !COMMON_TRADITIONAL.chars().all(|c| ids.contains_key(&c));
        Some(Self {
            ids,
            simplified,
            start: special("[CLS]")?,
            end: special("[SEP]")?,
            unknown: special("[UNK]")?,
        })
    }

    fn encode(&self, chars: &[char]) -> Vec<u32> {
        let id = |&c: &char| {
            let (own, folded) = (self.ids.get(&c), self.ids.get(&Fold::standard().apply(c)));
            *if self.simplified { folded.or(own) } else { own.or(folded) }.unwrap_or(&self.unknown)
        };
        [self.start].into_iter().chain(chars.iter().map(id)).chain([self.end]).collect()
    }
}
