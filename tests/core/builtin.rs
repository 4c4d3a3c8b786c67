//! What the shipped model must get right.

use judou::Punctuator;
use judou::model::Effort;
use judou::text::{Stop, Text};

fn punctuated(text: &str) -> String {
    Punctuator::builtin().unwrap().punctuate(text).unwrap()
}

#[test]
fn a_quatrain_is_punctuated() {
    assert_eq!(
        punctuated("床前明月光疑是地上霜舉頭望明月低頭思故鄉"),
        "床前明月光，疑是地上霜。舉頭望明月，低頭思故鄉。"
    );
}

#[test]
fn a_line_of_verse_can_ask_a_question() {
    assert_eq!(punctuated("江畔何人初見月江月何年初照人"), "江畔何人初見月，江月何年初照人？");
    // The dump ends this line with 。, which must not have ruled the question out.
    let scores = judou::model::builtin().unwrap().score(&[&Text::parse("能飲一杯無")]).unwrap();
    assert!(scores[0][4].stop[Stop::Question as usize] > 0.25);
}

#[test]
fn speech_and_titles_are_marked_in_the_style_of_the_script() {
    assert_eq!(punctuated("客問曰山中何有對曰唯白雲耳"), "客問曰：「山中何有？」對曰：「唯白雲耳。」");
    assert_eq!(punctuated("客问曰山中何有对曰唯白云耳"), "客问曰：“山中何有？”对曰：“唯白云耳。”");
    assert!(punctuated("司馬遷作史記班固作漢書").contains("《漢書》"));
}

#[test]
fn a_ci_follows_its_tune() {
    let tagged = punctuated("昨夜雨疏風驟濃睡不消殘酒試問捲簾人卻道海棠依舊知否知否應是綠肥紅瘦");
    let lines: Vec<usize> =
        tagged.split_terminator(['，', '。', '？', '！']).map(|line| line.chars().count()).collect();
    assert_eq!(lines, [6, 6, 5, 6, 2, 2, 6], "{tagged}");
}

#[test]
fn the_model_files_are_sound_and_within_their_limit() {
    let [best, fast] =
        ["best", "fast"].map(|name| std::fs::read(format!("checkpoints/{name}.safetensors")).unwrap());
    assert!(best.len() + fast.len() <= 60_000_000);
    // The built-in copies skip their checksums, and these do not.
    let opened = judou::model::from_parts(best, fast).unwrap();
    let text = Text::parse("雨止風來客乃登舟");
    assert_eq!(opened.score(&[&text]).unwrap(), judou::model::builtin().unwrap().score(&[&text]).unwrap());
}

#[test]
fn best_is_the_default_and_both_say_where_they_came_from() {
    let info = |names: &[&str]| {
        let run =
            assert_cmd::Command::new(env!("CARGO_BIN_EXE_judou")).arg("info").args(names).assert().success();
        String::from_utf8_lossy(&run.get_output().stdout).split_once('\n').unwrap().1.to_owned()
    };
    let (best, fast) = (info(&["best"]), info(&["fast"]));
    assert!(best == info(&[]) && best == info(&["builtin"]) && best != fast);
    for fact in ["wenyuange", "licence: none stated", "eval/twin", "behind GuwenBERT"] {
        assert!(best.contains(fact) && fast.contains(fact), "{fact}");
    }
}

#[test]
fn best_leaves_only_regular_verse_to_fast() {
    let texts = ["白日依山盡黃河入海流欲窮千里目更上一層樓", "宋人有耕田者田中有株", "雨止風來客乃登舟去"]
        .map(Text::parse);
    let [best, fast] = ["best", "fast"].map(|name| judou::model::load(name).unwrap());
    let together = best.score(&texts.each_ref()).unwrap();
    let as_fast =
        texts.iter().zip(&together).map(|(text, scores)| fast.score(&[text]).unwrap()[0] == *scores);
    assert_eq!(as_fast.collect::<Vec<_>>(), [true, false, false]);
    assert!(texts.iter().zip(&together).all(|(text, scores)| best.score(&[text]).unwrap()[0] == *scores));
}

#[test]
fn best_weighs_in_fast_on_songs_and_not_on_prose() {
    let texts = [
        "昨夜雨疏風驟濃睡不消殘酒試問捲簾人卻道海棠依舊知否知否應是綠肥紅瘦",
        "太祖姓趙氏涿郡人高祖仕唐歷永清文安幽都令",
    ]
    .map(Text::parse);
    let [best, fast] = ["best", "fast"].map(|name| judou::model::load(name).unwrap());
    let (both, small) = (best.score(&texts.each_ref()).unwrap(), fast.score(&texts.each_ref()).unwrap());
    let large = best.score_with(&texts.each_ref(), Effort::Thorough).unwrap();
    assert!(both[0] != large[0] && both[1] == large[1]);
    for ((both, large), small) in both[0].iter().zip(&large[0]).zip(&small[0]) {
        assert!((both.pause() - (0.7 * large.pause() + 0.3 * small.pause())).abs() < 1e-5);
    }
}
