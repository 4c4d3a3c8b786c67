//! BERT and RoBERTa token classifiers whose labels are marks, as Python's transformers saves them.

mod labels;
mod tokens;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use candle_core::{DType, Device, IndexOp, Module, Tensor};
use candle_nn::{Linear, VarBuilder};
use candle_transformers::models::bert::{BertModel, Config};
use serde::Deserialize;

use crate::model::{Error, Info, Model, Scores};
use crate::text::{Stop, Text};
use tokens::Tokens;

const POSITIONS: &str = "embeddings.position_embeddings.weight";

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
        let stops = labels::stops(head.id2label.values());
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
        let tokens = if let Some(path) = find("vocab.txt")? {
            Tokens::from_list(&read(&path)?)
        } else if let Some(path) = find("tokenizer.json")? {
            Tokens::from_tokenizer(&read(&path)?)
        } else {
            Err("it has neither vocab.txt nor tokenizer.json".into())
        };
        let tokens = tokens.map_err(|reason| unsuitable(&reason))?;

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
            characters: tokens.characters(),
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

/// Labels are often mended by hand, in an editor that may add a byte-order mark.
fn read(path: &Path) -> Result<String, Error> {
    let bytes = std::fs::read(path).map_err(|cause| Error::Io { path: path.into(), cause })?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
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
