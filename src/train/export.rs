//! The cleaned corpus as one file: text for people, or tensors for a trainer in another language.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use bytes::Bytes;
use serde_json::json;

use super::corpus::{Corpus, Entry, Split};
use super::{Error, tagger};
use crate::model::checkpoint::Writer;
use crate::model::{Closing, Info, TrainingRecord};
use crate::output::{AtomicFile, write_durably};
use crate::text::{Marks, QuoteStyle, Stop, Text, Vocabulary};

fn label(marks: Marks) -> u8 {
    Stop::class(marks.stop) as u8
        | (Closing::of(marks) as u8) << 3
        | u8::from(marks.open_quotes > 0) << 5
        | u8::from(marks.open_title) << 6
        | u8::from(marks.close_title) << 7
}

fn facts(entry: &Entry) -> [u32; 7] {
    let (habits, readings) = (entry.habits, u64::from_le_bytes(entry.habits.readings));
    let split = match entry.split {
        Split::Bare | Split::Train => 0,
        Split::Development => 1,
        Split::Test => 2,
    };
    [
        entry.range.len() as u32,
        entry.book as u32,
        split,
        entry.group as u32,
        readings as u32,
        (readings >> 32) as u32,
        u32::from(habits.quotes) + 2 * u32::from(habits.titles),
    ]
}

/// Writes `corpus` in one of the layouts that docs/corpus.md gives, by the extension of `path`.
pub fn export(corpus: &Corpus, path: &Path) -> Result<(), Error> {
    let is_text = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jsonl"));
    let written = if is_text { write_lines(corpus, path) } else { write_durably(path, &tensors(corpus)) };
    written.map_err(Error::io(path))
}

fn write_lines(corpus: &Corpus, path: &Path) -> io::Result<()> {
    let mut file = BufWriter::new(AtomicFile::create(path)?);
    for Entry { range, book, split, habits, .. } in &corpus.passages {
        let book = &corpus.books[*book];
        let text = Text { chars: corpus.chars[range.clone()].to_vec(), ..Text::default() };
        let meanings = Stop::ALL.map(|written| {
            let meant = Stop::ALL.into_iter().filter(|&meant| habits.allows(written, meant));
            (written.glyph(), meant.map(Stop::glyph).collect::<String>())
        });
        let loose = meanings.into_iter().filter(|(_, meant)| meant.chars().count() > 1);
        let line = json!({
            "book": book.name,
            "genre": book.genre.name(),
            "split": split.to_string(),
            "weight": book.weight,
            "text": text.render(&corpus.marks[range.clone()], QuoteStyle::Corner),
            "stands_for": loose.collect::<BTreeMap<_, _>>(),
            "quotes": habits.quotes,
            "titles": habits.titles,
        });
        writeln!(file, "{line}")?;
    }
    file.into_inner()?.commit()
}

fn tensors(corpus: &Corpus) -> Bytes {
    let mut vocabulary = Vocabulary::default();
    vocabulary.extend(&corpus.chars, tagger::MIN_CHARACTER_COUNT);
    let ids: Vec<u8> = corpus.chars.iter().flat_map(|&c| vocabulary.id(c).to_le_bytes()).collect();
    let labels: Vec<u8> = corpus.marks.iter().copied().map(label).collect();
    let passages: Vec<_> = corpus.passages.iter().map(facts).collect();

    let mut writer = Writer::default();
    writer.add_vocabulary(&vocabulary);
    writer.add("ids", &[labels.len(), 2], &ids);
    writer.add("labels", &[labels.len()], &labels);
    writer.add("passages", &[passages.len(), 7], passages.as_flattened());
    let books = corpus
        .books
        .iter()
        .map(|book| json!({"name": book.name, "genre": book.genre.name(), "weight": book.weight}));
    let info = Info {
        kind: "corpus".into(),
        config: json!({"books": books.collect::<Vec<_>>()}),
        marks: corpus.taught_marks(),
        training: vec![TrainingRecord { sources: corpus.sources.clone(), ..TrainingRecord::default() }],
        ..Info::default()
    };
    writer.finish(&info)
}
