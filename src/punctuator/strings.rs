//! Punctuating texts that are in memory.

use super::record::Marking;
use super::{Error, InsertedMark, Punctuated, Punctuator, batch, sentences};
use crate::document::{self, Document, Event, Form, Position, ReadOptions, Section};

impl Punctuator {
    /// The text with marks. It is plain text, unless the options name a form or a field.
    ///
    /// ```
    /// let punctuator = judou::Punctuator::builtin()?;
    /// assert_eq!(punctuator.punctuate("白日依山盡黃河入海流")?, "白日依山盡，黃河入海流。");
    /// # Ok::<(), judou::punctuator::Error>(())
    /// ```
    pub fn punctuate(&self, text: &str) -> Result<String, Error> {
        Ok(self.annotate(text)?.text)
    }

    /// Many texts at once, on every core. Each comes out as it would alone.
    ///
    /// ```
    /// let lines = judou::Punctuator::builtin()?.punctuate_batch(&["白日依山盡黃河入海流", ""])?;
    /// assert_eq!(lines, ["白日依山盡，黃河入海流。", ""]);
    /// # Ok::<(), judou::punctuator::Error>(())
    /// ```
    pub fn punctuate_batch(&self, texts: &[impl AsRef<str>]) -> Result<Vec<String>, Error> {
        Ok(self.annotate_batch(texts)?.into_iter().map(|punctuated| punctuated.text).collect())
    }

    /// The text with marks, and the place and confidence of each new one.
    ///
    /// ```
    /// let comma = judou::Punctuator::builtin()?.annotate("白日依山盡黃河入海流")?.marks[0];
    /// assert_eq!((comma.mark, comma.char, comma.byte), ('，', 5, 15));
    /// # Ok::<(), judou::punctuator::Error>(())
    /// ```
    pub fn annotate(&self, text: &str) -> Result<Punctuated, Error> {
        Ok(self.annotate_batch(&[text])?.remove(0))
    }

    /// [`annotate`](Self::annotate) for many texts at once.
    ///
    /// ```
    /// let records = judou::Punctuator::builtin()?.annotate_batch(&["白日依山盡黃河入海流", ""])?;
    /// assert_eq!((records[0].marks.len(), records[1].marks.len()), (2, 0));
    /// # Ok::<(), judou::punctuator::Error>(())
    /// ```
    pub fn annotate_batch(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Punctuated>, Error> {
        let whole = |(text, sections): (&str, Vec<(Section, Marking)>)| {
            let mut whole = Marking::default();
            sections.into_iter().for_each(|(_, marking)| whole.append(marking));
            Punctuated::new(text, Position::START, whole)
        };
        Ok(texts.iter().map(AsRef::as_ref).zip(self.mark_strings(texts)?).map(whole).collect())
    }

    /// A string as [`punctuate`](Self::punctuate) reads it.
    pub(crate) fn document(&self, text: &str) -> Result<Document, Error> {
        Ok(Document::from_text(text, None, &self.string_options())?)
    }

    /// A string has no name to tell its form by, and how it begins is chance.
    pub(crate) fn string_options(&self) -> ReadOptions {
        let form = self.options.form.or(self.options.field.is_none().then_some(Form::Plain));
        ReadOptions { encoding: None, form, ..self.options.clone() }
    }

    /// The sections of each text, with their changes.
    pub(super) fn mark_strings(
        &self,
        texts: &[impl AsRef<str>],
    ) -> Result<Vec<Vec<(Section, Marking)>>, Error> {
        let options = self.string_options();
        let (mut sections, mut counts) = (Vec::new(), Vec::new());
        for text in texts {
            let before = sections.len();
            document::stream_text(text.as_ref(), &options, &mut |event| {
                if let Event::Section(section) = event {
                    sections.push(section);
                }
                true
            })?;
            counts.push(sections.len() - before);
        }
        let markings = batch::map(&sections, Section::characters, |batch| self.mark_sections(batch.iter()))?;
        let mut marked = sections.into_iter().zip(markings);
        Ok(counts.into_iter().map(|count| marked.by_ref().take(count).collect()).collect())
    }

    /// The changes to each section, from one call of the model on this thread.
    pub(super) fn mark_sections<'a>(
        &self,
        sections: impl Iterator<Item = &'a Section> + Clone,
    ) -> Result<Vec<Marking>, Error> {
        let texts: Vec<_> =
            sections.clone().flat_map(|section| &section.passages).map(|passage| &passage.text).collect();
        let (mut readings, palette) = (self.read_here(&texts)?.into_iter(), self.palette());
        let mark = |section: &Section| {
            let mut marking = Marking::default();
            for (passage, reading) in section.passages.iter().zip(&mut readings) {
                let stay = &self.existing.apply(&passage.text).marks;
                let changes = passage.changes_keeping(stay, &reading.marks, self.quote_style(passage));
                let inserted = changes.inserted.into_iter();
                marking
                    .inserted
                    .extend(inserted.map(|new| InsertedMark::new(new, &reading.scores[new.index], palette)));
                marking.removed.extend(changes.removed);
                marking.sentence_starts.extend(sentences::starts(passage, &reading.marks));
            }
            marking.inserted.sort_by_key(|mark| mark.byte);
            marking.removed.sort_by_key(|span| span.start);
            marking
        };
        Ok(sections.map(mark).collect())
    }
}
