//! Choosing the glyphs of quotation marks.

use std::sync::LazyLock;

use hanconv::RawDictionary;

use crate::text::QuoteStyle;

const FIRST: usize = 0x4e00;

/// For each common character: 1 if only simplified text has it, -1 if only traditional text does.
static LEANING: LazyLock<Vec<i8>> = LazyLock::new(|| {
    let mut leaning = vec![0; 0xa000 - FIRST];
    for (table, vote) in [(RawDictionary::STCharacters, 1), (RawDictionary::TSCharacters, -1)] {
        for line in table.lines() {
            let mut forms = line.chars();
            if let Some(key) = forms.next()
                && let Some(slot) = leaning.get_mut((key as usize).wrapping_sub(FIRST))
                && forms.all(|form| form != key)
            {
                *slot += vote;
            }
        }
    }
    leaning
});

/// What the text so far shows about its quotation marks.
#[derive(Default)]
pub struct StyleClues {
    pub used: Option<QuoteStyle>,
    simplified: bool,
}

impl StyleClues {
    /// The style of an opening quotation mark.
    pub fn of_glyph(c: char) -> Option<QuoteStyle> {
        match c {
            '「' | '『' | '｢' | '﹁' | '﹃' => Some(QuoteStyle::Corner),
            '“' | '‘' => Some(QuoteStyle::Curly),
            _ => None,
        }
    }

    /// The style for the next passage. One that could be in either script follows the one before.
    pub fn choose(&mut self, chars: &[char]) -> QuoteStyle {
        self.used.unwrap_or_else(|| {
            let votes = chars.iter().take(200).filter_map(|&c| LEANING.get((c as usize).wrapping_sub(FIRST)));
            let balance: i32 = votes.map(|&vote| i32::from(vote)).sum();
            self.simplified = balance > 0 || (balance == 0 && self.simplified);
            if self.simplified { QuoteStyle::Curly } else { QuoteStyle::Corner }
        })
    }
}
