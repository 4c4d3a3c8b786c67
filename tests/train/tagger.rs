use judou::text::Text;
use proptest::prelude::*;

use crate::seeded;

const PROSE: &str = "晉太元中武陵人捕魚為業緣溪行忘路之遠近忽逢桃花林夾岸數百步中無雜樹芳草鮮美落英繽紛漁人甚異之復前行欲窮其林\
    林盡水源便得一山山有小口髣髴若有光便捨船從口入初極狹纔通人復行數十步豁然開朗土地平曠屋舍儼然有良田美池桑竹之屬";

fn prose(start: usize, len: usize) -> Text {
    Text::parse(&PROSE.chars().cycle().skip(start).take(len).collect::<String>())
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn scores_do_not_depend_on_the_batch(spans in prop::collection::vec((0..90usize, prop_oneof![4 => 0..60usize, 1 => 600..900usize]), 1..30)) {
        let model = judou::model::load("fast").unwrap();
        let texts: Vec<Text> = spans.iter().map(|&(start, len)| prose(start, len)).collect();
        let together = model.score(&texts.iter().collect::<Vec<_>>()).unwrap();
        for (text, scores) in texts.iter().zip(together).take(4) {
            prop_assert_eq!(scores.len(), text.len());
            prop_assert!(model.score(&[text]).unwrap()[0] == scores);
        }
    }
}

#[test]
fn a_long_text_has_no_seams() {
    let period = PROSE.chars().count();
    let scores = judou::model::load("fast").unwrap().score(&[&prose(0, 30 * period)]).unwrap().remove(0);
    let inner = &scores[2 * period..28 * period];
    let changes = inner.iter().zip(&inner[period..]).map(|(a, b)| (a.pause() - b.pause()).abs());
    let largest = changes.fold(0.0, f32::max);
    assert!(largest < 0.08, "{largest}");
}

#[test]
fn scripts_and_woodblock_glyphs_score_alike() {
    let texts = ["遠客為誰來", "远客为谁来", "逺客爲誰來"].map(Text::parse);
    let scores = judou::model::load("fast").unwrap().score(&texts.each_ref()).unwrap();
    assert!(scores[0] == scores[1] && scores[1] == scores[2]);
}
