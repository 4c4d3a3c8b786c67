//! The command, the library, the API, the page's engine and `eval` give a text the same marks.

#[path = "page/support.rs"]
mod page;
#[path = "proofread/support.rs"]
mod program;
mod support;

use judou::Punctuator;
use judou::punctuator::Settings;
use program::{Client, judou_in};
use serde_json::{Value, json};
use support::PROSE;

const HALF_PUNCTUATED: &str = "晉太元中，武陵人捕魚為業。緣溪行忘路之遠近忽逢桃花林夾岸數百步中無雜樹芳草鮮美落英繽紛漁人甚異之，復前行欲窮其林";
/// It lacks the comma after 漁人, which a finished text is not given.
const PUNCTUATED: &str = "見漁人乃大驚，問所從來，具答之。便要還家，設酒殺雞作食。村中聞有此人，咸來問訊。";
const SPEECH: &str = "客問曰山中何有對曰嶺上多白雲";

/// Longer than a piece, with quotations on both sides of the cuts.
fn huge_line() -> String {
    (PROSE.concat() + SPEECH).repeat(70)
}

fn tagged(text: &str) -> String {
    support::tag(&[], text)
}

#[test]
fn every_interface_gives_the_same_marks() {
    let (punctuator, client) = (Punctuator::builtin().unwrap(), Client::with(""));
    for text in [PROSE.join("\n"), HALF_PUNCTUATED.into(), PUNCTUATED.into(), huge_line()] {
        let expected = tagged(&text);
        assert_eq!(expected == text, text == PUNCTUATED);
        assert_eq!(punctuator.punctuate(&text).unwrap(), expected);
        assert_eq!(client.ask("/v1/tag", json!({ "text": text }))["text"], expected);
        let downloaded = page::through_page(&punctuator, "", text.as_bytes(), &Settings::default());
        assert_eq!(String::from_utf8(downloaded).unwrap(), expected);
    }
}

#[test]
fn eval_scores_the_marks_that_tag_writes() {
    let folder = tempfile::tempdir().unwrap();
    for text in [PROSE.join("\n") + SPEECH, huge_line()] {
        std::fs::write(folder.path().join("gold.txt"), tagged(&text)).unwrap();
        let (status, output, messages) = judou_in(folder.path(), "eval gold.txt --json --bootstrap 0", "");
        assert_eq!(status, 0, "{messages}");
        let metrics: Value = serde_json::from_str(&output).unwrap();
        for measure in ["break", "mark", "quote"] {
            assert_eq!(metrics["overall"]["systems"][0]["scores"][measure]["value"], 100.0, "{measure}");
        }
    }
}
