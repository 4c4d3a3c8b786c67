//! A model that knows a few lines by heart.

use std::collections::HashMap;
use std::sync::Arc;

use judou::Punctuator;
use judou::model::{Closing, Error, Info, Model, Scores};
use judou::text::{Gap, Marks, Stop, Text};

use crate::support::{POEM, PROSE};

/// Knows the marks between each two neighbouring characters of [`POEM`] and [`PROSE`]. Like a trained
/// model, it believes whatever it is shown, so it can only fault a gap that is hidden from it.
struct ByHeart {
    marks: HashMap<(char, Option<char>), Marks>,
    info: Info,
}

impl ByHeart {
    fn scores(&self, text: &Text, i: usize) -> Scores {
        let known = |next| self.marks.get(&(text.chars[i], next)).copied();
        let marks = known(text.chars.get(i + 1).copied()).or(known(None)).unwrap_or_default();
        let is_shown = text.gaps[i] == Gap::Settled || text.marks[i].stop.is_some();
        let stop = if is_shown { text.marks[i].stop } else { marks.stop };
        let likely = |is_so: bool| if is_so { 0.99 } else { 1e-4 };
        let closing = Closing::ALL.map(|closing| likely(closing == Closing::of(marks)));
        Scores {
            stop: std::array::from_fn(|class| if class == Stop::class(stop) { 1.0 } else { 1e-5 }),
            closing,
            open_quote: likely(marks.open_quotes > 0),
            open_title: likely(marks.open_title),
            close_title: likely(marks.close_title),
        }
    }
}

impl Model for ByHeart {
    fn score(&self, texts: &[&Text]) -> Result<Vec<Vec<Scores>>, Error> {
        Ok(texts.iter().map(|text| (0..text.len()).map(|i| self.scores(text, i)).collect()).collect())
    }

    fn info(&self) -> &Info {
        &self.info
    }
}

pub fn by_heart() -> Punctuator {
    let mut marks = HashMap::new();
    for text in [POEM, PROSE].map(Text::parse) {
        marks.extend(
            (0..text.len()).map(|i| ((text.chars[i], text.chars.get(i + 1).copied()), text.marks[i])),
        );
    }
    Punctuator::new(Arc::new(ByHeart { marks, info: Info::default() }))
}
