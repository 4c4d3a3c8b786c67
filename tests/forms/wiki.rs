//! Wikisource's markup, named or in plain text.

use judou::document::{Document, Form, ReadOptions};
use judou::punctuator::Existing;

use crate::files;
use crate::support::rules;

#[track_caller]
fn check(expected: &str) {
    files::check(Form::Wiki, expected);
    files::check(Form::Plain, expected);
}

#[test]
fn links_and_templates_stay_whole() {
    check(
        "[[w:也先|也先]]師{{專|可也}}⟦。⟧{{*|萇音長也⟦。⟧弘音宏也⟦。⟧}}讀⟦《⟧[[論語]]⟦》⟧而悟⟦。⟧\n[[Category:是也散文]]\n[[en:是也非]]",
    );
    check(
        "{{header\n | title = 仁者人也\n | notes = {{a|是也非}}\n}}\n__TOC__\n義者宜{{另|也|乎}}⟦。⟧{{?|是也}}賢為大⟦。⟧{{PD-old}}",
    );
    check(
        "仁者-{人也}-⟦。⟧親-{zh-hans:也;zh-hant:乎}-⟦。⟧-{H|是也=>zh:非也}-[http://a.b/也 為大也]⟦。⟧<!-- 是也\n非也 -->可⟦。⟧",
    );
    check(
        "仁者'''人也'''⟦。⟧<ref name=\"是也非\">人謂人身而言也⟦。⟧</ref>親親<ref name=a />為大⟦。⟧[[File:是也.jpg|thumb|[[是也]]非也]]",
    );
}

#[test]
fn headings_lists_poems_and_tables_keep_their_structure() {
    check("== 仁者人也親親為大 ==\n* [[/是也卷|是也卷上下]]\n# 義者宜也⟦。⟧尊賢為大⟦。⟧\n----\n;是也非也\n");
    check("<poem>\n山有木⟦，⟧\n水清且淺⟦。⟧\n</poem>\n");
    check(":床前明月光⟦，⟧\r\n:疑是地上霜⟦，⟧\r\n:舉頭望明月⟦，⟧\r\n:低頭思故鄉⟦。⟧\r\n");
    check(
        "{| class=\"是也非\"\n! 是也非也 !! 是也\n|-\n| style=\"是也\" | 義者宜也⟦。⟧ || 篇名出處\n|}\n禮所生也⟦。⟧",
    );
}

#[test]
fn brackets_that_never_close_are_only_text() {
    check("仁者{{人也⟦。⟧親親為大⟦。⟧\n\n義者[[宜也⟦。⟧尊賢為大⟦。⟧\n");
    assert!(rules().punctuate(&"{{[[<ref>".repeat(20_000)).is_ok());
    assert!(rules().punctuate(&format!("{}仁也{}", "{{*|".repeat(5000), "}}".repeat(5000))).is_ok());
}

#[test]
fn dropping_old_marks_leaves_those_of_the_markup() {
    let dropped =
        rules().with_existing(Existing::Drop).punctuate(":見[[w:何如？]]與[[甲，乙]]之，說{{a|b:c,d}}也");
    assert_eq!(dropped.unwrap(), ":見[[w:何如？]]與[[甲，乙]]之說{{a|b:c,d}}也。");
}

#[test]
fn what_is_shown_has_no_markup() {
    let source = "==師說==\n[[w:孔丘|孔子]]師{{專|郯子}}{{*|郯音談}}\n[[Category:散文]]";
    let document = Document::read(source.as_bytes(), None, &ReadOptions::default()).unwrap();
    assert_eq!(document.shown(0..source.len()), "師說\n孔子師郯子（郯音談）");
}
