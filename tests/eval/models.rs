//! Scoring a model: `eval` gives the marks that `tag` does.

use judou::text::Mark;

use crate::{Folder, GOLD, score, stdout};

/// The scores of `gold` by `eval`, which must be those of `tag`'s output on its bare characters.
fn break_score(gold: &str, options: &str) -> f64 {
    let folder = Folder::with(gold, "");
    folder.write("bare.txt", gold.replace(|c| Mark::from_char(c).is_some(), ""));
    folder.write("predicted.txt", stdout(&folder.judou(&format!("tag bare.txt {options}")).success()));
    let systems =
        &folder.json(&format!("eval gold.txt --predicted predicted.txt {options}"))["overall"]["systems"];
    for figure in ["scores", "all_marks", "paired"] {
        assert_eq!(systems[0][figure], systems[1][figure], "{figure}");
    }
    assert_eq!(systems[0]["malformed"], 0);
    score(&systems[0], "break")
}

#[test]
fn paragraphs_score_as_their_tagged_output_does() {
    assert!(break_score(GOLD, "--model best --lines paragraph") > 80.0);
}

/// The line is cut into four pieces, which go to more than one call of the model.
#[test]
fn one_huge_line_scores_as_its_tagged_output_does() {
    let line = GOLD.replace('\n', "");
    assert!(break_score(&line.repeat(100), "--model fast") > 80.0);
}

#[test]
fn hard_wrapped_gold_is_read_across_its_lines() {
    let line = GOLD.replace('\n', "");
    let (mut wrapped, mut characters) = (String::new(), 0);
    for c in line.chars() {
        wrapped.extend((characters > 0 && characters % 21 == 0).then_some('\n'));
        wrapped.push(c);
        characters += 1;
    }
    let [whole, wrapped] =
        [line, wrapped].map(|gold| Folder::with(&gold, "").json("eval gold.txt --model fast"));
    assert_eq!(wrapped["overall"], whole["overall"]);
}
