//! Markdown.

use judou::document::Form;

use crate::files::check;

#[test]
fn a_tag_that_is_left_open_ends_with_its_paragraph() {
    for end in ["", "\n", "\r\n"] {
        check(Form::Markdown, &format!("仁者人也⟦。⟧親親<ruby>為大⟦。⟧{end}"));
    }
}

#[test]
fn markdown_keeps_its_markup() {
    check(
        Form::Markdown,
        "---\ntitle: 仁者人也\n---\n\n# 仁者人也親親為大\n\n義者宜也\n===\n\n> 仁者**人也**⟦。⟧[親親也](a/也.md)⟦。⟧`是也`為大⟦。⟧\n\n\
         - 義者宜也⟦。⟧尊賢為大⟦。⟧\n- 親親之殺尊賢之等⟦。⟧\n\n```\n仁者人也親親為大\n```\n\n| 人也 |\n|---|\n| 宜也 |\n\n\
         ![人也](a.png)子曰⟦：「⟧*可乎*⟦？」⟧<!-- 是也 -->\n",
    );
}

#[test]
fn links_that_are_their_own_address_stay_whole() {
    check(Form::Markdown, "見[仁也之說]而悟也⟦。⟧\n\n[仁也之說]: http://a.b/也/乎 \"是也\"\n");
    check(Form::Markdown, "見[[仁也之說]]與[[也|義也者]]而悟也⟦。⟧");
    check(Form::Markdown, &format!("其說見於<https://a.b/{}也乎>而未詳也⟦。⟧", "仁".repeat(40)));
}

#[test]
fn inline_tags_escapes_and_loose_delimiters_stay() {
    check(
        Form::Markdown,
        "仁者<span title=\"是也非\">人也</span>⟦。⟧親<ruby>也<rt>是也</rt></ruby>⟦。⟧為大⟦。⟧",
    );
    check(Form::Markdown, "仁者人&#x4E5F;⟦。⟧\\[親親也\\]⟦。⟧為大⟦。⟧");
    check(Form::Markdown, "仁者人也_親親_為大⟦。⟧");
}

#[test]
fn front_matter_is_only_at_the_top() {
    check(Form::Markdown, "仁者人也⟦。⟧親親為大⟦。⟧\n\n---\n義者宜也⟦。⟧尊賢為大⟦。⟧\n---\n\n禮所生也⟦。⟧");
    check(Form::Markdown, "---\n義者宜也⟦。⟧尊賢為大⟦。⟧\n\n---\n");
    check(Form::Markdown, "\u{feff}+++\r\ntitle = '仁者人也親親'\r\n+++\r\n義者宜也⟦。⟧尊賢為大⟦。⟧\r\n");
}
