//! Folding traditional and woodblock glyphs to one form each.

use std::sync::LazyLock;

use hanconv::RawDictionary;
use rustc_hash::FxHashMap;

const VARIANTS: &str = include_str!("../../data/variants.tsv");

/// A one-to-one map from glyphs to their usual simplified form.
///
/// Only training uses this table: each checkpoint stores its own copy in its
/// [`Vocabulary`](super::Vocabulary), so a change here cannot change a trained model.
pub struct Fold(FxHashMap<char, char>);

impl Fold {
    pub fn standard() -> &'static Self {
        static STANDARD: LazyLock<Fold> = LazyLock::new(Fold::build);
        &STANDARD
    }

    fn build() -> Self {
        let variants = VARIANTS.lines().filter_map(|line| line.split_once('\t'));
        let steps: FxHashMap<char, char> = (variants.chain(RawDictionary::TSCharacters.iter()))
            .filter_map(|(from, to)| Some((from.parse().ok()?, to.parse().ok()?)))
            .filter(|(from, to)| from != to)
            .collect();
        // A variant may lead to a traditional form, which leads on to a simplified one.
        let settle = |c: char| (0..4).fold(c, |c, _| *steps.get(&c).unwrap_or(&c));
        Self(steps.keys().map(|&c| (c, settle(c))).collect())
    }

    pub fn apply(&self, c: char) -> char {
        *self.0.get(&c).unwrap_or(&c)
    }

    pub fn pairs(&self) -> impl Iterator<Item = (char, char)> {
        self.0.iter().map(|(&from, &to)| (from, to))
    }
}
