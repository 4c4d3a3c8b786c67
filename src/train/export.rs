//! The cleaned corpus as one file, for a trainer written in another language.

use std::path::Path;

use serde_json::json;

use super::corpus::{Corpus, Entry, Split};
use super::{Error, tagger};
use crate::model::checkpoint::Writer;
use crate::model::{Closing, Info, TrainingRecord};
use crate::output::write_durably;
use crate::text::{Marks, Stop, Vocabulary};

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

/// Writes `corpus` in the layout that docs/corpus.md gives.
pub fn export(corpus: &Corpus, path: &Path) -> Result<(), Error> {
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
    write_durably(path, &writer.finish(&info)).map_err(Error::io(path))
}
