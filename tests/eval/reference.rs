//! Agreement with other implementations.

use serde_json::{Value, json};

use crate::{Folder, GOLD, PREDICTED, score};

/// `python3 eval/score.py tests/eval/gold.txt tests/eval/predicted.txt OPTIONS`
#[test]
fn headline_scores_agree_with_score_py() {
    let names = ["break", "mark", "macro7", "macro4", "weighted4", "quote", "title"];
    let expected = [
        ("", [90.91, 72.73, 76.6, 73.21, 91.84, 80.0, 50.0]),
        ("--verse", [90.91, 74.75, 76.6, 78.56, 92.21, 80.0, 50.0]),
        ("--count-end", [92.19, 73.44, 76.6, 79.31, 90.48, 80.0, 50.0]),
        ("--verse --count-end", [92.19, 79.69, 80.52, 83.98, 92.35, 80.0, 50.0]),
    ];
    let folder = Folder::with(GOLD, PREDICTED);
    for (options, scores) in expected {
        let figures = folder.figures(options);
        assert_eq!(names.map(|name| (score(&figures, name) * 100.0).round() / 100.0), scores, "{options}");
        assert_eq!(figures["malformed"], 3);
    }
}

#[test]
fn malformed_passages_are_those_of_score_py() {
    let cases = [
        ("「甲『乙』丙」丁。", 0),
        ("甲乙。」丙丁", 1),
        ("「甲乙丙丁』", 1),
        ("「甲《乙」丙》丁", 1),
        ("《《甲乙》丙》丁", 0),
        ("甲，。乙丙丁", 1),
        ("甲「，乙」丙丁", 1),
        ("「甲。」，乙丙丁", 0),
        ("，，甲乙丙丁", 1),
    ];
    for (line, malformed) in cases {
        assert_eq!(Folder::with("甲乙，丙丁。", line).figures("")["malformed"], malformed, "{line}");
    }
}

/// With scikit-learn 1.9.1:
///
/// ```python
/// from sklearn import metrics as m
/// gold = "_，_。_：_，_、_？_；_，_。_！__，_。___，_、_：_。_，"
/// pred = "_，_，_：___、_。_，_，_。_。，_，_。_、_，___，_。_，"
/// for labels in ("_，。、；：？！", "_，。x", "_x"):
///     g, p = ([c if c in labels else "x" for c in side] for side in (gold, pred))
///     labels = list(labels)
///     print(m.confusion_matrix(g, p, labels=labels))
///     print(m.precision_recall_fscore_support(g, p, labels=labels, zero_division=0))
///     print(m.accuracy_score(g, p), m.f1_score(g, p, average="macro"), m.f1_score(g, p, average="weighted"),
///           m.f1_score(g, p, labels=labels[1:], average="micro"))
/// ```
#[test]
fn tables_agree_with_scikit_learn() {
    let gold = "_，_。_：_，_、_？_；_，_。_！__，_。___，_、_：_。_，";
    let predicted = "_，_，_：___、_。_，_，_。_。，_，_。_、_，___，_。_，";
    let expected = json!({
        "all_marks": {
            "confusion": [
                [18, 1, 0, 1, 0, 0, 0, 0], [1, 5, 0, 0, 0, 0, 0, 0], [0, 1, 3, 0, 0, 0, 0, 0],
                [1, 0, 0, 1, 0, 0, 0, 0], [0, 1, 0, 0, 0, 0, 0, 0], [0, 1, 0, 0, 0, 1, 0, 0],
                [0, 0, 1, 0, 0, 0, 0, 0], [0, 0, 1, 0, 0, 0, 0, 0]
            ],
            "precision": [0.9, 0.555556, 0.6, 0.5, 0.0, 1.0, 0.0, 0.0],
            "recall": [0.9, 0.833333, 0.75, 0.5, 0.0, 0.5, 0.0, 0.0],
            "f1": [0.9, 0.666667, 0.666667, 0.5, 0.0, 0.666667, 0.0, 0.0],
            "support": [20, 6, 4, 2, 1, 2, 1, 1],
            "averages": [0.756757, 0.425, 0.72973, 0.588235]
        },
        "four_classes": {
            "confusion": [[18, 1, 0, 1], [1, 5, 0, 0], [0, 1, 3, 0], [1, 2, 2, 2]],
            "precision": [0.9, 0.555556, 0.6, 0.666667],
            "recall": [0.9, 0.833333, 0.75, 0.285714],
            "f1": [0.9, 0.666667, 0.666667, 0.4],
            "support": [20, 6, 4, 7],
            "averages": [0.756757, 0.658333, 0.742342, 0.588235]
        },
        "two_classes": {
            "confusion": [[18, 2], [2, 15]],
            "precision": [0.9, 0.882353],
            "recall": [0.9, 0.882353],
            "f1": [0.9, 0.882353],
            "support": [20, 17],
            "averages": [0.891892, 0.891176, 0.891892, 0.882353]
        }
    });

    let line =
        |labels: &str| labels.chars().flat_map(|c| ['之', c]).filter(|&c| c != '_').collect::<String>();
    let figures = Folder::with(&line(gold), &line(predicted)).figures("--count-end");
    let fraction = |percent: &Value| (percent.as_f64().unwrap() * 1e4).round() / 1e6;
    for (name, expected) in expected.as_object().unwrap() {
        let view = &figures[name];
        let column = |key| view["classes"].as_array().unwrap().iter().map(move |class| &class[key]);
        let fractions = |key| column(key).map(fraction).collect::<Vec<_>>();
        let averages = ["accuracy", "macro_f1", "weighted_f1", "micro_f1"].map(|key| fraction(&view[key]));
        let ours = json!({
            "confusion": view["confusion"],
            "precision": fractions("precision"),
            "recall": fractions("recall"),
            "f1": fractions("f1"),
            "support": column("support").collect::<Vec<_>>(),
            "averages": averages
        });
        assert_eq!(&ours, expected, "{name}");
    }
}
