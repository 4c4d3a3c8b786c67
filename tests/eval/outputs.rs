//! Scoring other tools' output: files, groups, changed characters and intervals.

use serde_json::{Value, json};

use crate::{Folder, GOLD, PREDICTED, assert_has, score, stderr, stdout};

const EVAL: &str = "eval gold.txt --predicted predicted.txt";

fn interval(estimate: &Value) -> [f64; 2] {
    serde_json::from_value(estimate["interval"].clone()).unwrap()
}

#[test]
fn files_as_people_save_them_score_alike() {
    let folder = Folder::with(GOLD, PREDICTED);
    let clean = folder.figures("");
    folder.write("gold.txt", format!("\u{feff}{}", GOLD.trim_end().replace('\n', "\r\n\r\n")));
    let utf16 = format!("\u{feff}{PREDICTED}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    folder.write("predicted.txt", utf16);
    assert_eq!(folder.figures(""), clean);
}

#[test]
fn gold_and_output_may_differ_in_form() {
    let folder = Folder::with(GOLD, PREDICTED);
    let poems: Value = GOLD.lines().map(|line| json!({ "paragraphs": [line] })).collect();
    folder.write("gold.json", poems.to_string());
    let metrics = folder.json("eval gold.json --predicted predicted.txt");
    assert_eq!(metrics["overall"]["systems"][0], folder.figures(""));
}

#[test]
fn a_huge_line_is_one_passage() {
    let folder =
        Folder::with(&"學而時習之，不亦說乎？".repeat(3000), &"學而時習之，不亦，說乎？".repeat(3000));
    let overall = &folder.json(EVAL)["overall"];
    assert_eq!((&overall["passages"], &overall["characters"]), (&json!(1), &json!(27_000)));
    assert_eq!(overall["systems"][0]["two_classes"]["confusion"], json!([[18_000, 3000], [0, 5999]]));
}

#[test]
fn changed_characters_are_located_and_the_marks_still_scored() {
    let gold = "床前明月光，疑是地上霜。\n舉頭望明月，低頭思故鄉。\n白日依山盡，黃河入海流。\n";
    let folder =
        Folder::with(gold, "床前看月光，疑是地上霜。\n舉頭望明月，低頭思故乡。\n白日山盡，黃河入海流也。\n");
    let message = stderr(&folder.judou(&format!("{EVAL} --lines paragraph")).success());
    assert_has(&message, "predicted.txt changed the characters in 4 places");
    assert_has(&message, "gold.txt:1: 床前[明 → 看]月光，疑是地上霜。");
    assert_has(&message, "gold.txt:2: 舉頭望明月，低頭思故[鄉 → 乡]。");
    assert_has(&message, "gold.txt:3: 白日[依 → ]山盡");
    assert_has(&message, "入海流。[ → 也]");
    assert_eq!(score(&folder.figures("--count-end"), "mark"), 100.0);
}

#[test]
fn the_output_may_have_other_paragraphs() {
    let folder = Folder::with(GOLD, PREDICTED);
    let clean = folder.figures("--count-end");
    for predicted in [PREDICTED.replace('\n', ""), PREDICTED.replace('，', "，\n\n")] {
        folder.write("predicted.txt", predicted);
        assert_eq!(folder.figures("--count-end")["scores"], clean["scores"]);
    }
    folder.write("predicted.txt", GOLD.replacen("子曰：「巧言令色，鮮矣仁！」\n", "", 1));
    let stops = &folder.figures("")["two_classes"];
    assert_eq!([&stops["confusion"][1][0], &stops["confusion"][0][1]], [2, 0]);
}

#[test]
fn what_cannot_be_scored_is_refused_in_one_line() {
    let folder = Folder::with(GOLD, &"天地玄黃，宇宙洪荒。\n".repeat(15));
    assert_has(&folder.refusal(EVAL), "most of its characters are different");
    assert_has(&folder.refusal("eval gold.txt --predicted absent.txt"), "absent.txt");
    assert_has(&folder.refusal("eval absent.txt"), "absent.txt");
    assert_has(
        &folder.refusal("eval gold.txt --predicted gold.txt --report gold.txt"),
        "cannot make the folder",
    );
    for content in ["", "天地玄黃宇宙洪荒"] {
        folder.write("bare.txt", content);
        assert_has(&folder.refusal("eval bare.txt"), "bare.txt holds no punctuated text");
    }
}

#[test]
fn folders_are_scored_by_file_or_by_folder() {
    let folder = Folder::with(GOLD, PREDICTED);
    for (name, predicted) in [("prose/a.txt", GOLD), ("prose/b.txt", GOLD), ("verse/a.txt", PREDICTED)] {
        folder.write(&format!("gold/{name}"), GOLD);
        folder.write(&format!("out/{name}"), predicted);
    }
    let marks = |options: &str| -> Vec<String> {
        let metrics = folder.json(&format!("eval gold --predicted out {options}"));
        assert_eq!(metrics["overall"]["passages"], 45);
        let row = |group: &Value| {
            format!("{} {:.0}", group["name"].as_str().unwrap(), score(&group["systems"][0], "mark"))
        };
        metrics["groups"].as_array().unwrap().iter().map(row).collect()
    };
    assert_eq!(marks(""), ["prose/a.txt 100", "prose/b.txt 100", "verse/a.txt 73"]);
    assert_eq!(marks("--by folder"), ["prose 100", "verse 73"]);

    folder.write("gold/broken.json", "[{");
    let run = folder.judou("eval gold --predicted out").code(1);
    assert_has(&stderr(&run), "broken.json");
    assert_has(&stdout(&run), "overall");
    assert_has(
        &folder.refusal("eval gold/prose --predicted out/verse"),
        "no file named like gold/prose/b.txt",
    );
}

/// With one gap a passage, right with probability p, the interval is p ± 1.96 √(p(1 − p)/n).
#[test]
fn intervals_have_the_width_that_theory_gives() {
    for passages in [1000, 20_000] {
        let predicted = "甲，乙。\n甲，乙。\n甲，乙。\n甲。乙。\n".repeat(passages / 4);
        let figures = Folder::with(&"甲，乙。\n".repeat(passages), &predicted).figures("");
        let [low, high] = interval(&figures["scores"]["mark"]);
        let expected = 196.0 * (0.75 * 0.25 / passages as f64).sqrt();
        for reach in [75.0 - low, high - 75.0] {
            assert!((reach / expected - 1.0).abs() < 0.15, "{low}..{high} against ±{expected}");
        }
    }
}

#[test]
fn intervals_depend_on_the_seed_alone() {
    let folder = Folder::with(GOLD, PREDICTED);
    assert_eq!(folder.figures("--threads 1"), folder.figures("--threads 3"));
    assert_ne!(folder.figures("--seed 1"), folder.figures("--seed 2"));
    assert_eq!(folder.figures("--bootstrap 0")["scores"]["mark"]["interval"], Value::Null);
}

#[test]
fn a_paired_difference_is_clear_where_the_intervals_overlap() {
    let output = |right: usize| "甲，乙。\n".repeat(right) + &"甲。乙。\n".repeat(200 - right);
    let folder = Folder::with(&output(200), &output(100));
    folder.write("better.txt", output(110));
    let line = format!("{EVAL} --predicted better.txt --predicted predicted.txt");
    let systems = &folder.json(&line)["overall"]["systems"];
    assert!(interval(&systems[1]["scores"]["mark"])[0] < interval(&systems[0]["scores"]["mark"])[1]);
    assert_eq!(systems[1]["difference"]["mark"]["value"], 5.0);
    assert!(interval(&systems[1]["difference"]["mark"])[0] > 1.0);
    assert_eq!(interval(&systems[2]["difference"]["mark"]), [0.0, 0.0]);
    assert_has(&stdout(&folder.judou(&line)), "*+5.00");
}
