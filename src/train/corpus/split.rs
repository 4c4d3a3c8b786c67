//! Choosing the development and test splits.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::files::File;
use super::sample::Sample;
use super::{Genre, Options, Split, Unit};

/// The default development split is this share of each genre, up to a size that scores quickly.
const DEVELOPMENT_SHARE: f64 = 0.06;
const MOST_PROSE: f64 = 400_000.0;
const MOST_VERSE: f64 = 60_000.0;
/// Fine-tuning must show that it gained, so a small text gives this many characters, up to this share.
const FINE_TUNING_SIZE: f64 = 4_000.0;
const FINE_TUNING_SHARE: f64 = 0.2;
/// The default test split, relative to the default development split.
const TEST_SIZE: f64 = 0.2;

/// What is kept together, from the safest choice down to the last resort.
#[derive(Clone, Copy, PartialEq)]
enum Level {
    Book,
    Chapter,
    Passage,
}

/// A shuffle that depends on content alone, so that the splits survive a move to another folder.
fn shuffled(key: impl Hash) -> u64 {
    FxBuildHasher.hash_one(key).wrapping_mul(0xD6E8_FEB8_6659_FD93).rotate_left(32)
}

/// Gives each sample its split and its group.
pub fn assign(samples: &mut [Sample], files: &[File], options: &Options) {
    let levels = |genre| match (options.unit, genre) {
        (Unit::Passage, Genre::Prose) => &[Level::Book, Level::Chapter, Level::Passage][..],
        _ => &[Level::Passage],
    };
    let held_out: Vec<bool> = files.iter().map(|file| file.is_named(&options.hold_out)).collect();
    let mut by_genre: BTreeMap<Genre, Vec<&mut Sample>> = BTreeMap::new();
    for sample in samples.iter_mut() {
        // A poem among prose goes where its book goes.
        let genre = files[sample.file].genre;
        sample.group = group(sample, files, levels(genre)[0]);
        if sample.split == Split::Bare {
            continue;
        }
        sample.split = if held_out[sample.file] { Split::Development } else { Split::Train };
        by_genre.entry(genre).or_default().push(sample);
    }
    for (genre, mut members) in by_genre {
        let size = members.iter().map(|sample| sample.len()).sum::<usize>() as f64;
        let most = if genre == Genre::Prose { MOST_PROSE } else { MOST_VERSE };
        let usual = DEVELOPMENT_SHARE.min(most / size);
        let least = if options.is_fine_tuning { FINE_TUNING_SHARE.min(FINE_TUNING_SIZE / size) } else { 0.0 };
        let development = options.development.unwrap_or(usual.max(least));
        let test = options.test.unwrap_or(if options.unit == Unit::Line { 0.2 } else { usual * TEST_SIZE });
        let named =
            members.iter().filter(|sample| held_out[sample.file]).map(|sample| sample.len()).sum::<usize>();
        // The odd poem in a named prose book should not stand for all verse.
        if named == 0 || genre != Genre::Prose {
            fill(Split::Development, &mut members, files, development * size - named as f64, levels(genre));
        }
        fill(Split::Test, &mut members, files, test * size, levels(genre));
    }

    let training = samples.iter().filter(|sample| sample.split == Split::Train).count();
    let lacks_development = samples.iter().all(|sample| sample.split != Split::Development);
    if lacks_development && training > 1 && options.development != Some(0.0) {
        let candidates = samples.iter_mut().filter(|sample| sample.split == Split::Train);
        if let Some(shortest) = candidates.min_by_key(|sample| sample.len()) {
            (shortest.split, shortest.group) = (Split::Development, group(shortest, files, Level::Passage));
        }
    }
}

fn group(sample: &Sample, files: &[File], level: Level) -> u64 {
    match level {
        Level::Book => shuffled(&files[sample.file].book),
        Level::Chapter => shuffled(&files[sample.file].parts),
        Level::Passage => sample.cells.iter().fold(0, |state, cell| shuffled((state, cell.code()))),
    }
}

/// Moves up to `budget` characters out of training, in the largest groups that come near to filling it.
fn fill(split: Split, members: &mut [&mut Sample], files: &[File], budget: f64, levels: &[Level]) {
    for &level in levels {
        let mut groups: BTreeMap<u64, (f64, Vec<usize>)> = BTreeMap::new();
        for (at, sample) in members.iter().enumerate().filter(|(_, sample)| sample.split == Split::Train) {
            let (size, places) = groups.entry(group(sample, files, level)).or_default();
            *size += sample.len() as f64;
            places.push(at);
        }
        // Development scores should speak for several books, neither for one nor for scraps.
        let sizes = match (level, split) {
            (Level::Book, Split::Development) => budget / 40.0..=budget / 3.0,
            (Level::Book, _) => budget / 10.0..=budget,
            _ => 0.0..=budget,
        };
        let mut room = budget;
        groups.retain(|_, (size, _)| {
            let fits = sizes.contains(size) && *size <= room;
            room -= if fits { *size } else { 0.0 };
            fits
        });
        if room <= budget / 2.0 || level == Level::Passage {
            for (group, (_, places)) in groups {
                places.into_iter().for_each(|at| (members[at].split, members[at].group) = (split, group));
            }
            return;
        }
    }
}
