//! A text in the shape that travels to the page and back.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Refusal;
use super::glyphs::{self, Gaps};
use crate::Punctuator;
use crate::document::Passage;
use crate::text::pieces::{self, Piece};
use crate::text::{Gap, QuoteStyle, Text};

/// A passage or a part of one. Gap `g` lies before character `g`.
#[derive(Serialize, Deserialize)]
pub struct Section {
    chars: String,
    pub marks: Gaps,
    /// What the layout says about gaps. The page only hands it back.
    layout: BTreeMap<usize, Gap>,
    /// The gaps whose marks the editor decided.
    #[serde(default, skip_serializing)]
    pub pins: BTreeSet<usize>,
    /// How many characters at each end only give context.
    context: (usize, usize),
    fragment: bool,
    pub style: QuoteStyle,
    /// Only those that stand in it, since a list may be far longer than a section.
    pub words: BTreeSet<String>,
}

impl Section {
    /// The passage in the pieces that `tag` cuts it into, so that it gets the same marks.
    pub fn all_of(passage: &Passage, punctuator: &Punctuator) -> Vec<Self> {
        let (given, mut next) = (glyphs::given(passage), 0);
        let section = |Piece { text, own }: Piece| {
            let start = next - own.start;
            next += own.len();
            let marks = given.range(start..=start + text.len());
            Self {
                chars: text.chars.iter().collect(),
                marks: marks.map(|(gap, glyphs)| (gap - start, glyphs.clone())).collect(),
                layout: (1..).zip(text.gaps.iter().copied()).filter(|&(_, gap)| gap != Gap::Free).collect(),
                pins: BTreeSet::new(),
                context: text.context,
                fragment: text.fragment,
                style: punctuator.quote_style(passage),
                words: words_in(&text, punctuator),
            }
        };
        pieces::cut(&passage.text).into_iter().map(section).collect()
    }

    /// With each pinned gap settled.
    pub fn to_text(&self) -> Result<Text, Refusal> {
        let mut text = Text { context: self.context, fragment: self.fragment, ..Text::default() };
        let marks = |gap| self.marks.get(&gap).map_or("", String::as_str);
        for (index, c) in self.chars.chars().enumerate() {
            let after = index + 1;
            text.push(c, glyphs::between(marks(index), marks(after)));
            let layout = self.layout.get(&after).copied().unwrap_or_default();
            text.gaps[index] = if self.pins.contains(&after) { Gap::Settled } else { layout };
        }
        if self.context.0.saturating_add(self.context.1) >= text.len() {
            return Err(Refusal::bad_request("a section has no characters but its context"));
        }
        Ok(text)
    }
}

/// The stretches of `text` that listed words cover.
fn words_in(text: &Text, punctuator: &Punctuator) -> BTreeSet<String> {
    let mut is_inside = punctuator.words().inside(text).into_iter();
    let stretches = text.chars.split_inclusive(move |_| is_inside.next() != Some(true));
    stretches.filter(|stretch| stretch.len() > 1).map(String::from_iter).collect()
}
