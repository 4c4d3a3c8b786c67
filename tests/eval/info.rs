//! `judou info`.

use crate::{Folder, GOLD, assert_has, stdout};

#[test]
fn info_describes_the_builtin_model() {
    let folder = Folder::with("", "");
    let (text, info) = (stdout(&folder.judou("info").success()), folder.json("info builtin"));
    assert!(info["parameters"].as_u64().unwrap() > 0);
    for fact in [&info["architecture"], &info["marks"], &info["training"][0]["sources"][0]["name"]] {
        assert_has(&text, fact.as_str().unwrap());
    }
    assert_has(&text, &format!("prose break {:.2}, ", info["scores"]["prose break"].as_f64().unwrap()));
}

#[test]
fn a_file_that_is_no_model_gets_one_line() {
    let folder = Folder::with(GOLD, "");
    for command in ["info gold.txt", "eval gold.txt --model gold.txt"] {
        assert_has(&folder.refusal(command), "gold.txt is not a judou model");
    }
}

#[test]
fn a_tagger_is_refused_as_a_language_model() {
    assert_has(&Folder::with(GOLD, "").refusal("eval gold.txt --lm builtin"), "not a language model");
}
