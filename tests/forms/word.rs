//! Word documents.

use judou::document::{Document, ReadOptions};
use judou::punctuator::{Existing, Format};

use crate::files::{before_and_after, docx, tagged, unzip};
use crate::support::rules;

/// `{…}` is short for a run of text.
fn file(body: &str) -> Vec<u8> {
    docx(&body.replace('{', "<w:r><w:t>").replace('}', "</w:t></w:r>"))
}

#[track_caller]
fn check(body: &str) {
    let (before, after) = before_and_after(body);
    let (found, expected) = (unzip(&tagged(&file(&before))), unzip(&file(&after)));
    assert_eq!(found.last(), expected.last());
    assert_eq!(found, expected);
}

#[test]
fn text_is_read_across_runs_and_what_word_puts_between_them() {
    check(
        "<w:p>{仁者}<w:proofErr w:type='spellStart'/>{人}<w:bookmarkStart w:id='0'/>\n<w:r><w:rPr><w:b/></w:rPr>\
         <w:lastRenderedPageBreak/><w:t xml:space='preserve'>&#x4E5F;⟦。⟧</w:t></w:r>\
         <w:r><w:footnoteReference w:id='1'/></w:r>{讀⟦《⟧論}<w:commentRangeEnd w:id='0'/>{語⟦》⟧行3.}{5里⟦。⟧}</w:p>",
    );
}

#[test]
fn headings_and_labels_get_no_marks_but_cells_and_verse_do() {
    for look in ["<w:pStyle w:val='1'/>", "<w:pStyle w:val='a3'/>", "<w:outlineLvl w:val='2'/>"] {
        check(&format!(
            "<w:p><w:pPr>{look}</w:pPr>{{仁者人也親親為大}}</w:p><w:p>{{義者宜也⟦。⟧尊賢為大⟦。⟧}}</w:p>"
        ));
    }
    check(
        "<w:tbl><w:tr><w:tc><w:p>{篇名出處}</w:p></w:tc><w:tc><w:p>{義者宜也⟦。⟧尊賢為大⟦。⟧}</w:p></w:tc></w:tr></w:tbl>",
    );
    check(
        "<w:p>{靜夜思}</w:p><w:p>{李白}</w:p><w:p>{床前明月光⟦，⟧}<w:r><w:br/></w:r>{疑是地上霜⟦，⟧}</w:p>\
         <w:p>{舉頭望明月⟦，⟧}</w:p><w:p>{低頭思故鄉⟦。⟧}</w:p>",
    );
}

#[test]
fn tracked_changes_are_read_as_accepted() {
    check(
        "<w:p><w:pPr><w:rPr><w:del w:id='3'/></w:rPr></w:pPr>{仁者}<w:del><w:r><w:delText>非也</w:delText></w:r></w:del>\
         <w:moveFrom>{乎}</w:moveFrom><w:ins>{人也}</w:ins>{⟦。⟧親親}</w:p>\
         <w:p><w:pPr><w:pPrChange><w:pPr><w:pStyle w:val='1'/></w:pPr></w:pPrChange></w:pPr>{為大⟦。⟧}</w:p>",
    );
}

#[test]
fn marks_keep_out_of_links_fields_and_underlined_names() {
    let field = |kind| format!("<w:r><w:fldChar w:fldCharType='{kind}'/></w:r>");
    let [begin, separate, end] = ["begin", "separate", "end"].map(field);
    for (open, close) in [
        ("<w:hyperlink>{".to_owned(), "}</w:hyperlink>".to_owned()),
        ("<w:r><w:rPr><w:u w:val='wave'/></w:rPr><w:t>".into(), "}".into()),
        (format!("{begin}<w:r><w:instrText>REF 是也非</w:instrText></w:r>{separate}{{"), format!("}}{end}")),
    ] {
        check(&format!("<w:p>{{吾讀⟦《⟧}}{open}論語{close}{{⟦》⟧而悟⟦。⟧}}</w:p>"));
    }
}

#[test]
fn a_mark_after_a_ruby_gets_a_text_element_of_its_own() {
    check(
        "<w:p>{仁者人}<w:r><w:ruby><w:rt>{是也}</w:rt><w:rubyBase>{也}</w:rubyBase></w:ruby>⟦<w:t>。</w:t>⟧</w:r>{親親為大⟦。⟧}</w:p>",
    );
}

#[test]
fn small_type_and_text_boxes_are_read_across() {
    let small = "<w:r><w:rPr><w:vertAlign w:val='superscript'/></w:rPr><w:t>";
    check(&format!(
        "<w:p>{{仁者人}}{small}12}}{{也⟦。⟧親}}{small}人謂人身}}{small}而言也⟦。⟧}}{{親為大⟦。⟧}}</w:p>"
    ));
    check(
        "<w:p>{讀⟦《⟧論}<w:r><w:drawing><a:p><a:t>是也非</a:t></a:p><w:txbxContent><w:p>{義者宜也⟦。⟧尊賢為大⟦。⟧}</w:p>\
         </w:txbxContent></w:drawing></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>非也}{語⟦》⟧而悟⟦。⟧}</w:p>",
    );
}

#[test]
fn old_marks_can_be_dropped() {
    let mut output = Vec::new();
    let input = file("<w:p>{仁者，人}{也}{！}{親親為大。}</w:p>");
    rules().with_existing(Existing::Drop).punctuate_stream(&input[..], &mut output, Format::Text).unwrap();
    assert_eq!(unzip(&output), unzip(&file("<w:p>{仁者人}{也}{。}{親親為大。}</w:p>")));
}

#[test]
fn a_document_packs_its_edited_source() {
    let input = file("<w:p>{仁者人也}</w:p>");
    let document = Document::read(&input[..], None, &ReadOptions::default()).unwrap();
    let output = document.pack(document.source().replace("人也", "人也。")).unwrap();
    assert_eq!(unzip(&output), unzip(&file("<w:p>{仁者人也。}</w:p>")));
}

#[test]
fn a_place_is_given_by_paragraph_and_character() {
    let run = |text: &str| format!("<w:r><w:t>{text}</w:t></w:r>");
    let body =
        format!("<w:p>{}</w:p><w:p>{}{}</w:p>", run("仁者人也。"), run("義者"), run("宜也，，尊賢為大。"));
    let document = judou::document::Document::read(&docx(&body)[..], None, &Default::default()).unwrap();
    let findings = judou::check::Checker::new(crate::support::rules()).check_document(&document).unwrap();
    let doubled = findings.iter().find(|finding| finding.kind == judou::check::Kind::Doubled).unwrap();
    assert_eq!((doubled.line, doubled.column, doubled.char), (2, 5, 10));
}
