//! Names and terms that get no mark inside.

use rustc_hash::FxHashMap;

use crate::text::{Fold, Gap, Mark, Text};

const ROOT: u32 = 0;

/// A trie over folded characters, so that a word in either script matches both.
#[derive(Default)]
pub(crate) struct Words {
    children: FxHashMap<(u32, char), u32>,
    /// By node.
    ends_word: Vec<bool>,
}

impl Words {
    /// Marks and spaces in an entry are passed over, and so is all from its first ASCII sign on,
    /// which is where word lists keep counts and tags.
    pub fn new(entries: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut words = Self { ends_word: vec![false], ..Self::default() };
        for entry in entries {
            let signs = entry.as_ref().trim_start_matches(|c: char| c.is_ascii() || c == '\u{feff}').chars();
            let chars = signs.take_while(|&c| c == ' ' || !c.is_ascii());
            let mut node = ROOT;
            for c in chars.filter(|&c| !c.is_whitespace() && Mark::from_char(c).is_none()) {
                node = *words.children.entry((node, Fold::standard().apply(c))).or_insert_with(|| {
                    words.ends_word.push(false);
                    words.ends_word.len() as u32 - 1
                });
            }
            words.ends_word[node as usize] = true;
        }
        words
    }

    pub fn is_empty(&self) -> bool {
        self.children.is_empty()
    }

    /// For each character, whether the gap after it is inside a word. No word spans a certain pause.
    pub fn inside(&self, text: &Text) -> Vec<bool> {
        let mut inside = vec![false; text.len()];
        if self.is_empty() {
            return inside;
        }
        let folded: Vec<char> = text.chars.iter().map(|&c| Fold::standard().apply(c)).collect();
        for first in 0..folded.len() {
            let mut node = ROOT;
            for (last, &c) in folded.iter().enumerate().skip(first) {
                let Some(&child) = self.children.get(&(node, c)) else { break };
                node = child;
                if self.ends_word[node as usize] {
                    inside[first..last].fill(true);
                }
                if text.gaps[last] == Gap::Pause {
                    break;
                }
            }
        }
        inside
    }
}
