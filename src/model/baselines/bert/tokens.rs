//! A WordPiece vocabulary, used one character a token.

use std::collections::HashMap;

use serde::Deserialize;

use crate::text::Fold;

/// A vocabulary that lacks one of these was made from simplified text.
const COMMON_TRADITIONAL: &str = "為國學說見門長東";

pub struct Tokens {
    ids: HashMap<char, u32>,
    simplified: bool,
    start: u32,
    end: u32,
    unknown: u32,
}

#[derive(Deserialize)]
struct Tokenizer {
    model: WordPiece,
    #[serde(default)]
    added_tokens: Vec<Added>,
}

#[derive(Deserialize)]
struct WordPiece {
    vocab: HashMap<String, u32>,
}

#[derive(Deserialize)]
struct Added {
    content: String,
    id: u32,
}

impl Tokens {
    /// From `vocab.txt`.
    pub fn from_list(list: &str) -> Result<Self, String> {
        Self::new(list.lines().map(String::from).zip(0..).collect())
    }

    /// From `tokenizer.json`, which is all that transformers 5 saves.
    pub fn from_tokenizer(json: &str) -> Result<Self, String> {
        let Tokenizer { model: WordPiece { mut vocab }, added_tokens } = serde_json::from_str(json)
            .map_err(|error| format!("tokenizer.json holds no WordPiece vocabulary: {error}"))?;
        vocab.extend(added_tokens.into_iter().map(|token| (token.content, token.id)));
        Self::new(vocab)
    }

    fn new(tokens: HashMap<String, u32>) -> Result<Self, String> {
        let special = |name| tokens.get(name).copied().ok_or_else(|| format!("its vocabulary lacks {name}"));
        let ids: HashMap<char, u32> =
            tokens.iter().filter_map(|(token, &id)| Some((token.parse().ok()?, id))).collect();
        let simplified = !COMMON_TRADITIONAL.chars().all(|c| ids.contains_key(&c));
        Ok(Self {
            ids,
            simplified,
            start: special("[CLS]")?,
            end: special("[SEP]")?,
            unknown: special("[UNK]")?,
        })
    }

    pub fn characters(&self) -> usize {
        self.ids.len()
    }

    pub fn encode(&self, chars: &[char]) -> Vec<u32> {
        let id = |&c: &char| {
            let (own, folded) = (self.ids.get(&c), self.ids.get(&Fold::standard().apply(c)));
            *if self.simplified { folded.or(own) } else { own.or(folded) }.unwrap_or(&self.unknown)
        };
        [self.start].into_iter().chain(chars.iter().map(id)).chain([self.end]).collect()
    }
}
