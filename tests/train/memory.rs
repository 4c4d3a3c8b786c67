//! What a tagger remembers beside its network: break counts, pair embeddings, tune patterns and rhymes.

use std::fs;

use tempfile::tempdir;

use crate::*;

/// The gaps of `unseen` that a tiny model of `poems` gets wrong, without and with its memory of verse.
fn mistakes(poems: impl Iterator<Item = String>, steps: &str, unseen: &str) -> [usize; 2] {
    let folder = tempdir().unwrap();
    let dump = folder.path().join("ci.json");
    let record = |poem| serde_json::json!({"rhythmic": "新調", "paragraphs": [poem]});
    fs::write(&dump, serde_json::to_vec(&poems.map(record).collect::<Vec<_>>()).unwrap()).unwrap();
    ["patterns = false", "patterns = true"].map(|patterns| {
        let (config, out) = (tiny_config(folder.path(), &[patterns]), folder.path().join(patterns));
        train(&dump, &out, &["--config", &config, "--steps", steps]).success();
        wrong_pauses(&out, unseen)
    })
}

#[test]
fn tune_patterns_correct_a_network_that_is_unsure() {
    const LINES: [usize; 16] = [7, 9, 8, 12, 7, 11, 9, 10, 8, 12, 7, 9, 11, 8, 10, 9];
    let poem = |first: u32| {
        let mut characters = (first..).filter_map(char::from_u32);
        LINES.map(|len| characters.by_ref().take(len).chain(['。']).collect::<String>()).concat()
    };
    let [without, with] = mistakes((0..40).map(|n| poem(0x5000 + 160 * n)), "12", &poem(0x7000));
    assert!(without > 3 && with == 0, "{without} and {with}");
}

#[test]
fn rhymes_tell_line_ends_from_the_same_characters_elsewhere() {
    const CLASSES: u32 = 8;
    let mut random = Pcg64Mcg::seed_from_u64(1);
    // Lines of any length. Each has a rhyme word at its end, and often one of another class inside.
    let mut poem = || {
        let class = random.random_range(0..CLASSES);
        let mut text = String::new();
        for _ in 0..14 {
            for (class, stop) in [(random.random_range(0..CLASSES), ""), (class, "。")] {
                if !stop.is_empty() || random.random_bool(0.8) {
                    (0..random.random_range(2..6))
                        .for_each(|_| text.push(character(500 + random.random_range(0..300))));
                    text.push(character(class + CLASSES * random.random_range(0..12)));
                    text += stop;
                }
            }
        }
        text
    };
    let unseen: String = (0..20).map(|_| poem() + "\n").collect();
    let [without, with] = mistakes((0..600).map(|_| poem()), "60", &unseen);
    assert!(2 * with < without, "{without} and {with}");
}

#[test]
fn training_further_on_the_same_text_does_not_show_it_its_own_counts() {
    // The stops fall at random, so only counts of this very text could foretell them.
    let mut random = Pcg64Mcg::seed_from_u64(2);
    let mut clause = |stop: char| -> String {
        let len = 2 + (0..20).take_while(|_| random.random_bool(0.7)).count();
        (0..len).map(|_| character(random.random_range(0..300))).chain([stop]).collect()
    };
    let lines: Vec<String> = (0..5000).map(|_| "，，。，。".chars().map(&mut clause).collect()).collect();
    let folder = tempdir().unwrap();
    let config = tiny_config(folder.path(), &[]);
    let last_loss = |name: &str, options: &[&str]| {
        let (book, out) =
            (write(folder.path(), &format!("{name}.txt"), lines.join("\n")), folder.path().join(name));
        train(book, &out, &[&["--config", &config, "--steps", "40"], options].concat()).success();
        losses(&out).pop().unwrap()
    };
    last_loss("first", &[]);
    let further = last_loss("renamed", &["--from", folder.path().join("first").to_str().unwrap()]);
    // Guessing costs about 0.42 a character, and a sight of the counts brings that under 0.3.
    assert!(further > 0.36, "{further}");
}

#[test]
fn pair_embeddings_that_mislead_on_new_text_are_scaled_down() {
    const BLOWN_UP: f32 = 60.0;
    // Characters alone say where a stop is likely, so all that pairs can add is noise.
    let mut random = Pcg64Mcg::seed_from_u64(3);
    let mut word = |_| {
        let index = random.random_range(0..60);
        let stop = random.random_bool(if index < 12 { 0.8 } else { 0.03 }).then_some('，');
        [character(index)].into_iter().chain(stop)
    };
    let lines: Vec<_> =
        (0..6000).map(|_| (0..30).flat_map(&mut word).chain("也。".chars()).collect::<String>()).collect();
    let folder = tempdir().unwrap();
    let (book, config) = (folder.path().join("book.txt"), tiny_config(folder.path(), &[]));
    fs::write(&book, lines.join("\n")).unwrap();
    let train = |name: &str, steps: &str, options: &[&str]| {
        let out = folder.path().join(name);
        train(&book, &out, &[&["--config", &config, "--steps", steps], options].concat()).success();
        fs::read(model_file(&out)).unwrap()
    };
    let place = |file: &[u8], tensor: &str| {
        let (header, index) = SafeTensors::read_metadata(file).unwrap();
        let (start, end) = index.info(tensor).unwrap().data_offsets;
        8 + header + start..8 + header + end
    };
    let mut file = train("first", "80", &[]);
    let (units, checksum) = (place(&file, "pairs.unit"), place(&file, "checksum"));
    for unit in file[units].as_chunks_mut().0 {
        *unit = (BLOWN_UP * f32::from_le_bytes(*unit)).to_le_bytes();
    }
    let crc = crc32fast::hash(&[&file[..checksum.start], &file[checksum.end..]].concat());
    file[checksum].copy_from_slice(&crc.to_le_bytes());
    let refitted = train("refitted", "0", &["--from", &write(folder.path(), "blown.safetensors", &file)]);
    assert!(
        pair_size(&refitted) < pair_size(&file) / 2.0,
        "{} and {}",
        pair_size(&file),
        pair_size(&refitted)
    );
}
