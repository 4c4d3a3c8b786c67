//! One sentence a line, for tokenizers and aligners.

use super::record::Marking;
use super::shown::show;
use super::{Error, InsertedMark, Punctuator};
use crate::document::{Edit, Passage, Section, splice};
use crate::text::{Mark, Marks};

impl Punctuator {
    /// The sentences of the text, with their marks and without markup. A heading counts as one, and
    /// a note stays in the sentence that it stands in or follows.
    ///
    /// ```
    /// let sentences = judou::Punctuator::builtin()?.sentences("客問曰山中何有對曰唯白雲耳")?;
    /// assert_eq!(sentences, ["客問曰：「山中何有？」", "對曰：「唯白雲耳。」"]);
    /// # Ok::<(), judou::punctuator::Error>(())
    /// ```
    pub fn sentences(&self, text: &str) -> Result<Vec<String>, Error> {
        Ok(self.sentences_batch(&[text])?.remove(0))
    }

    /// [`sentences`](Self::sentences) for many texts at once.
    ///
    /// ```
    /// let texts = judou::Punctuator::builtin()?.sentences_batch(&["白日依山盡黃河入海流", ""])?;
    /// assert_eq!(texts, [vec!["白日依山盡，黃河入海流。"], vec![]]);
    /// # Ok::<(), judou::punctuator::Error>(())
    /// ```
    pub fn sentences_batch(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Vec<String>>, Error> {
        let split = |sections: Vec<(Section, Marking)>| {
            let lines: String =
                sections.into_iter().map(|(section, marking)| lines(&section, marking)).collect();
            tidy(&lines).map(String::from).collect()
        };
        Ok(self.mark_strings(texts)?.into_iter().map(split).collect())
    }
}

/// The byte at which each sentence but the first begins, when `passage` has `marks`.
pub fn starts<'a>(passage: &'a Passage, marks: &'a [Marks]) -> impl Iterator<Item = usize> {
    let is_end = |&i: &usize| !passage.is_note && marks[i].stop.is_some_and(|stop| stop.ends_sentence());
    passage.text.body().filter(is_end).filter_map(|last| {
        let start = passage.spans.get(last + 1)?.start;
        Some(passage.placed_at(last + 1).first().map_or(start, |placed| placed.span.start.min(start)))
    })
}

/// The punctuated text of `section`, with a line break after each sentence.
pub fn lines(section: &Section, marking: Marking) -> String {
    let (text, marking) = show(section, marking, 0, false);
    let opens = |new: &&InsertedMark| Mark::from_char(new.mark).is_some_and(Mark::opens);
    let (openers, others): (Vec<&InsertedMark>, Vec<_>) = marking.inserted.iter().partition(opens);
    let insertions = (others.iter().map(|new| (new.byte, new.mark)))
        .chain(marking.sentence_starts.iter().map(|&byte| (byte, '\n')))
        .chain(openers.iter().map(|new| (new.byte, new.mark)));
    let edits = insertions.map(|(byte, c)| Edit::insertion(byte, c));
    splice(&text, 0, edits.chain(marking.removed.into_iter().map(Edit::removal)).collect())
}

/// The lines that hold something, without their indents.
pub fn tidy(lines: &str) -> impl Iterator<Item = &str> {
    let trimmed = lines.lines().map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'));
    trimmed.filter(|line| !line.is_empty())
}
