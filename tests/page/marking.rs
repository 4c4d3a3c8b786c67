//! The page's marks are those of `tag`, and its doubts point at faults.

use judou::Punctuator;
use judou::punctuator::Settings;
use serde_json::{Value, json};

use crate::models::rules;
use crate::support::{Page, through_page};
use crate::with_page;

#[test]
fn every_option_gives_the_marks_of_tag() {
    let long = "子曰學而時習兮不亦說乎論語之首章也".repeat(900);
    let sources = [
        "子曰學而時習兮不亦說乎論語之首章也\n\n有朋自遠方來兮(一作友也)不亦樂也\n",
        "子曰。學而時習兮。不亦說乎。論語之首章也。\n",
        "子曰:“學而時習兮,不亦說乎”〈學而〉之首章也\n",
        &long,
    ];
    let options = [
        json!({}),
        json!({"existing": "pauses"}),
        json!({"existing": "drop", "quotes": "corner"}),
        json!({"quotes": "curly", "never": "？《"}),
        json!({"marks": "breaks"}),
        json!({"marks": "stops", "words": ["习兮不", "兮不亦說乎論"]}),
    ];
    for options in options {
        let settings: Settings = serde_json::from_value(options.clone()).unwrap();
        for source in sources {
            let tagged = rules().with_settings(&settings).unwrap().punctuate(source).unwrap();
            let shown = String::from_utf8(through_page(&rules(), "", source.as_bytes(), &settings)).unwrap();
            assert_eq!(shown, tagged, "{options}");
        }
    }
}

fn first_section(page: &Page) -> Value {
    page.open().unwrap()["passages"][0]["sections"][0].take()
}

#[test]
fn a_pinned_gap_has_just_its_pin() {
    with_page("", "學而時習兮不亦說也其首章也", |page| {
        let mut section = first_section(page);
        (section["marks"], section["pins"]) = (json!({"2": "、"}), json!([2, 5]));
        assert_eq!(page.mark(&section, false).unwrap()["marks"], json!({"2": "、", "9": "。", "13": "。"}));
    });
}

#[test]
fn a_section_that_is_all_context_is_refused() {
    with_page("", "學而時習之也", |page| {
        let mut section = first_section(page);
        section["context"] = json!([3, u64::MAX]);
        assert_eq!(page.mark(&section, false).unwrap_err().code, "request");
    });
}

/// The doubts about a text, by the built-in model `fast`.
fn doubts(text: &str) -> Value {
    let punctuator = Punctuator::new(judou::model::load("fast").unwrap());
    let page =
        Page { punctuator: &punctuator, name: "", file: text.as_bytes(), settings: &Settings::default() };
    page.mark(&first_section(&page), false).unwrap()["doubts"].take()
}

#[test]
fn the_suggestion_for_a_fault_mends_it() {
    let missing = doubts("白日依山盡黃河入海流。欲窮千里目，更上一層樓。");
    assert_eq!(missing["5"]["stop"], "，", "{missing}");
    let extra = doubts("白日依山盡，黃河入海，流。欲窮千里目，更上一層樓。");
    assert_eq!((&extra["9"]["kind"], &extra["9"]["stop"]), (&json!("fault"), &json!("")), "{extra}");
    let moved = doubts("白日依山盡，黃河入海流。欲窮千里，目更上一層樓。");
    assert_eq!((&moved["14"]["shift"], &moved["14"]["stop"]), (&json!(1), &json!("，")), "{moved}");
}

#[test]
fn the_fingerprint_tells_models_apart() {
    let fingerprint = |model| {
        let punctuator = judou::Punctuator::new(judou::model::load(model).unwrap());
        judou::proofread::editor::call(&punctuator, "fingerprint", b"").unwrap()
    };
    assert_eq!(fingerprint("best"), fingerprint("builtin"));
    assert_ne!(fingerprint("best"), fingerprint("fast"));
}
