//! The language model, alone and beside a tagger.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use judou::text::Text;

use crate::{assert_refused, in_repository, judou, pauses, stdout, tag, train};

const SHIPPED: &str = "checkpoints/lm.safetensors";
const CONFIG: &str = "
[model]
kind = 'lm'
character_dim = 16
pair_dim = 8
pairs = 4000
hidden = 32
groups = 32
output_dim = 16
tagger = 'fast'

[train]
lanes = 12
window = 32
learning_rate = 1e-2
warmup_steps = 10
";

static RUN: LazyLock<PathBuf> = LazyLock::new(|| train("lm", CONFIG, &["--steps", "300"]));

#[test]
fn training_learns_the_text_and_keeps_the_best_lambda_of_its_sweep() {
    assert!(tag(&RUN, "子曰学而时习之不亦说乎").starts_with("子曰。学"));
    let unseen = pauses(&RUN, "山中有老人不知其姓名常负薪入市得钱则沽酒而归人问之笑而不答");
    assert!(unseen.iter().any(|pause| (0.02..0.98).contains(pause)), "it can be unsure: {unseen:?}");

    let sweep = fs::read_to_string(RUN.join("lambda.csv")).unwrap();
    let row = |line: &str| line.split(',').map(|cell| cell.parse().unwrap()).collect::<Vec<f64>>();
    let rows: Vec<_> = sweep.lines().skip(1).map(row).collect();
    let stops_per_pause = |row: &Vec<f64>| row[2] / row[1];
    assert!(stops_per_pause(&rows[0]) < stops_per_pause(&rows[rows.len() - 1]), "a larger λ adds stops");
    let model = judou::model::load(RUN.to_str().unwrap()).unwrap();
    let chosen = rows.iter().find(|row| model.info().config["fitted"]["length_bonus"] == row[0]).unwrap();
    assert!(rows.iter().all(|row| row[3] <= chosen[3]));
    assert!(fs::read_to_string(RUN.join("lambda.svg")).unwrap().starts_with("<svg"));
}

#[test]
fn a_run_from_a_language_model_starts_at_its_weights() {
    let refitted = train("refit", CONFIG, &["--steps", "0", "--from", RUN.to_str().unwrap()]);
    let [before, after] = [&*RUN, &refitted].map(|model| pauses(model, "有朋自远方来不亦乐乎"));
    assert!(before.iter().zip(&after).all(|(a, b)| (a - b).abs() < 0.02), "{before:?} {after:?}");
}

#[test]
fn the_shipped_language_model_is_small_and_punctuates_alone() {
    let model = in_repository(SHIPPED);
    assert!(fs::metadata(&model).unwrap().len() <= 12_000_000);
    assert_eq!(tag(&model, "王曰善遂使人召之不至"), "王曰。善。遂使人召之。不至。");
}

#[test]
fn a_file_of_format_1_gives_the_answers_it_always_gave() {
    let model = in_repository("tests/core/format-1/language-model.safetensors");
    assert_eq!(
        tag(&model, crate::FABLE),
        "宋人有耕。田者。田中有株。兔走觸株。折頸而死。因釋其耒而守株。冀復得兔。兔不可復得。而身為宋國笑。"
    );
}

#[test]
fn tagging_with_a_language_model_keeps_the_marks_and_balances_the_pairs() {
    let text = "孟子见梁惠王王曰叟不远千、里而来亦将有以利吾国乎孟子对曰王何必曰利亦有仁义而已矣";
    let tagged = stdout(judou().args(["tag", "--model", "fast", "--text", text, "--lm"]).arg(&*RUN));
    assert_eq!(Text::parse(tagged.trim()).chars, Text::parse(text).chars);
    assert!(tagged.contains("千、里") && tagged.chars().count() > text.chars().count() + 3, "{tagged}");
    assert_eq!(tagged.matches(['“', '‘', '《']).count(), tagged.matches(['”', '’', '》']).count());
}

#[test]
fn a_tagger_is_no_language_model() {
    assert_refused(judou().args(["tag", "--text", "学而", "--lm", "builtin"]), "not a language model");
}
