//! Model files: those of earlier releases, and broken ones.

use std::fs;

use judou::model::{self, Error};
use judou::text::Text;
use tempfile::tempdir;

use crate::support::{complaint, judou};

/// The files here were saved by the release that wrote format 1. Never replace one: add another.
const FORMAT_1: &str = "tests/core/format-1";
const POEM: &str = "國破山河在城春草木深感時花濺淚恨別鳥驚心烽火連三月家書抵萬金白頭搔更短渾欲不勝簪";

fn frozen(name: &str) -> Vec<u8> {
    fs::read(format!("{FORMAT_1}/{name}.safetensors")).unwrap()
}

fn replaced(bytes: &[u8], from: &str, to: &str) -> Vec<u8> {
    let at = memchr::memmem::find(bytes, from.as_bytes()).unwrap();
    [&bytes[..at], to.as_bytes(), &bytes[at + to.len()..]].concat()
}

/// `expected` holds the probability of a pause after some of the characters.
fn assert_pauses(name: &str, text: &str, expected: impl IntoIterator<Item = (usize, f32)>) {
    let scores = model::from_bytes(frozen(name)).unwrap().score(&[&Text::parse(text)]).unwrap();
    for (index, expected) in expected {
        // Kernels round differently.
        let pause = scores[0][index].pause();
        assert!((pause - expected).abs() < 0.03, "{name}: {pause} for {expected} at {index}");
    }
}

#[test]
fn taggers_of_format_1_give_the_answers_they_always_gave() {
    let prose = [0.017, 0.960, 0.137, 0.024, 0.086, 0.046, 0.437, 0.043, 0.033, 0.167, 0.979];
    assert_pauses("plain-tagger", "子曰學而時習之不亦說乎", prose.into_iter().enumerate());
    // This one has a decoder, rhymes and tune patterns too.
    assert_pauses("tagger", POEM, [(17, 0.493), (29, 0.551), (32, 0.606), (34, 0.627), (39, 1.0)]);
}

/// The release that wrote format 2 saved these from the tagger of format 1. One borrows from the other.
#[test]
fn taggers_of_format_2_give_the_answers_they_always_gave() {
    let poem = Text::parse(POEM);
    let expected = model::from_bytes(frozen("tagger")).unwrap().score(&[&poem]).unwrap();
    for name in ["fast", "best"] {
        let opened = model::load(&format!("tests/core/format-2/{name}.safetensors")).unwrap();
        assert_eq!(opened.score(&[&poem]).unwrap(), expected, "{name}");
    }
}

#[test]
fn a_language_model_and_a_crf_of_format_1_give_the_answers_they_always_gave() {
    let tagged =
        |name| judou::Punctuator::new(model::from_bytes(frozen(name)).unwrap()).punctuate(POEM).unwrap();
    assert_eq!(
        tagged("language-model"),
        "國破山河在。城春草木深。感時花濺淚。恨別鳥驚心。烽火連三月。家書抵萬金。白頭搔更短。渾欲不勝簪。"
    );
    assert_eq!(
        tagged("crf"),
        "國破山河在。城春草木深感時花濺淚恨別鳥驚心烽火連三月家書抵萬金。白頭搔更短渾欲不勝簪。"
    );
}

#[test]
fn a_flipped_bit_is_refused_wherever_it_is() {
    let sound = fs::read("checkpoints/fast.safetensors").unwrap();
    let header = 8 + usize::from_le_bytes(sound[..8].try_into().unwrap());
    let in_a_threshold = memchr::memmem::find(&sound, br#"pause\":0."#).unwrap() + 10;
    for at in [in_a_threshold, header, header + 1001, sound.len() / 2, sound.len() - 1] {
        let mut flipped = sound.clone();
        flipped[at] ^= 1;
        assert!(matches!(model::from_bytes(flipped), Err(Error::Damaged { .. })), "byte {at}");
    }
}

#[test]
fn best_names_the_file_that_it_borrows_from() {
    let folder = tempdir().unwrap();
    let copy = |name: &str| fs::copy(format!("checkpoints/{name}"), folder.path().join(name)).unwrap();
    let open = || model::load(folder.path().join("best.safetensors").to_str().unwrap());
    copy("best.safetensors");
    assert!(open().err().unwrap().to_string().contains("fast.safetensors"));
    copy("fast.safetensors");
    assert_eq!(open().unwrap().info().parameters, model::builtin().unwrap().info().parameters);
}

#[test]
fn a_file_that_is_no_usable_model_gets_one_clear_line() {
    let (folder, sound) = (tempdir().unwrap(), frozen("plain-tagger"));
    let cases = [
        (sound[..sound.len() - 1].to_vec(), "truncated"),
        (sound[..200].to_vec(), "truncated"),
        (Vec::new(), "not a judou model"),
        ("學而時習之，不亦說乎？".into(), "not a judou model"),
        (replaced(&sound, "\"judou\"", "\"other\""), "not a judou model"),
        (replaced(&sound, r#"version\":1"#, r#"version\":9"#), "newer judou"),
        (replaced(&sound, r#"\"tagger\""#, r#"\"future\""#), "newer judou"),
        (replaced(&sound, r#"\"radius\""#, r#"\"future\""#), "newer judou"),
        (replaced(&sound, r#"\"hidden\":32"#, r#"\"hidden\":33"#), "damaged"),
    ];
    let path = folder.path().join("model.bin");
    for (bytes, cause) in cases {
        fs::write(&path, bytes).unwrap();
        let message = complaint(judou().args(["--text", "雨止風來", "--model"]).arg(&path), 2);
        assert!(message.contains(cause), "{message}");
    }
}
