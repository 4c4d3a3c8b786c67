use std::fs;

use judou::text::Text;
use tempfile::tempdir;

use crate::support::{complaint, judou};

/// Made by `judou train data/sample --preset tiny --steps 60`. Never replace it: add a new one.
const VERSION_1: &str = "tests/core/format-1/plain-tagger.safetensors";

fn replaced(bytes: &[u8], from: &str, to: &str) -> Vec<u8> {
    let at = memchr::memmem::find(bytes, from.as_bytes()).unwrap();
    [&bytes[..at], to.as_bytes(), &bytes[at + to.len()..]].concat()
}

#[test]
fn a_checkpoint_of_format_1_gives_the_answers_it_always_gave() {
    let model = judou::model::load(VERSION_1).unwrap();
    let scores = model.score(&[&Text::parse("子曰學而時習之不亦說乎")]).unwrap();
    let expected = [0.017, 0.960, 0.137, 0.024, 0.086, 0.046, 0.437, 0.043, 0.033, 0.167, 0.979];
    assert_eq!(scores[0].len(), expected.len());
    for (scores, expected) in scores[0].iter().zip(expected) {
        assert!((scores.pause() - expected).abs() < 0.03, "{} for {expected}", scores.pause());
    }
}

#[test]
fn a_file_that_is_no_usable_model_gets_one_clear_line() {
    let (folder, sound) = (tempdir().unwrap(), fs::read(VERSION_1).unwrap());
    let cases = [
        (sound[..sound.len() - 1].to_vec(), "truncated"),
        (sound[..200].to_vec(), "truncated"),
        (Vec::new(), "not a judou model"),
        ("學而時習之，不亦說乎？".into(), "not a judou model"),
        (replaced(&sound, "\"judou\"", "\"other\""), "not a judou model"),
        (replaced(&sound, r#"version\":1"#, r#"version\":9"#), "newer judou"),
        (replaced(&sound, r#"\"tagger\""#, r#"\"future\""#), "newer judou"),
        (replaced(&sound, r#"\"hidden\":32"#, r#"\"hidden\":33"#), "damaged"),
    ];
    let path = folder.path().join("model.bin");
    for (bytes, cause) in cases {
        fs::write(&path, bytes).unwrap();
        let message = complaint(judou().args(["--text", "雨止風來", "--model"]).arg(&path), 2);
        assert!(message.contains(cause), "{message}");
    }
}
