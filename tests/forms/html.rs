//! Web pages and EPUB.

use std::fs;

use judou::document::{Document, Error, Foreign, Form, ReadOptions, find_files};

use crate::files::{before_and_after, check, docx, epub, tagged, unzip, zip};

#[test]
fn only_running_text_gains_marks() {
    check(
        Form::Html,
        "<!DOCTYPE html><html><head><title>仁者<b>人也親親</title><script>a<b; '</p>是也非也'</script>\
         <style>p::after { content: '是也非' }</style><body><nav>是也非也是也</nav><H1>仁者人也親親為大</h2>\
         <div><a href=1>上一篇也</a> | <a href=2>下一篇也</a></div><p class='title'>義者宜也尊賢為大\
         <p title='是也>非'>仁者\n  人也⟦。⟧<!-- 是也非 -->親親&nbsp;為大&#20063;⟦。⟧<p hidden>是也非也是也<p>義者宜也⟦。⟧\
         <code>是也非</code>尊賢為大⟦。⟧<table><tr><th>是也非也<tr><td>篇名出處<td>禮所生也⟦。⟧</table><p a='是也非也",
    );
}

#[test]
fn ruby_and_footnote_links_stay_whole() {
    check(
        Form::Html,
        "<p>有<ruby>也先<rp>(</rp><rt>是也</rt><rp>)</rp></ruby>者<ruby>人<rt>ren<rb>也<rt>ye</ruby>⟦。⟧而止⟦。⟧</p>",
    );
    for reference in [
        "<sup><a href='#n1'>[1]</a></sup>",
        "<a href='#n1'>註一</a>",
        "<sup>12</sup>",
        "<a epub:type='noteref'>是也</a>",
    ] {
        check(Form::Html, &format!("<p>仁者人也⟦。⟧{reference}讀⟦《⟧論{reference}語⟦》⟧而悟⟦。⟧</p>"));
    }
    check(
        Form::Html,
        "<p>吾讀⟦《⟧<a href='論語也'><b>論語</b></a>⟦》⟧而悟<small>此言其得也⟦。⟧</small>焉⟦。⟧</p>",
    );
}

#[test]
fn lines_are_read_as_in_plain_text() {
    check(Form::Html, "<div>床前明月光⟦，⟧<br>\n疑是地上霜⟦，⟧<br/>舉頭望明月⟦，⟧<BR>低頭思故鄉⟦。⟧</div>");
    check(Form::Html, "<pre>床前明月光⟦，⟧\n疑是地上霜⟦，⟧\n舉頭望明月⟦，⟧\n低頭思故鄉⟦。⟧</pre>");
    check(Form::Html, &format!("{}<h1>仁者人也親親為大</h1>義者宜也⟦。⟧", "<font>".repeat(5000)));
}

#[test]
fn a_page_is_read_in_the_encoding_that_it_declares() {
    for meta in ["<meta charset=§>", "<META http-equiv='Content-Type' content='text/html; charset=§'>"] {
        let (before, after) = before_and_after(&format!("<html>{meta}<p>仁者人也⟦。⟧親親為大⟦。⟧"));
        let file = encoding_rs::GBK.encode(&before.replace('§', "gb2312")).0.into_owned();
        assert_eq!(tagged(&file), after.replace('§', "UTF-8").as_bytes());
    }
}

#[test]
fn an_epub_changes_in_its_pages_only() {
    let (before, after) = before_and_after("<h2>仁者人也親親</h2><p>義者宜也⟦。⟧<a id='a'/>尊賢為大⟦。⟧</p>");
    let output = tagged(&epub(&before));
    assert_eq!(unzip(&output), unzip(&epub(&after)));
    assert_eq!(&output[30..58], b"mimetypeapplication/epub+zip");
}

#[test]
fn an_encrypted_epub_is_refused() {
    let mut parts = unzip(&epub("<p>仁者人也</p>"));
    parts
        .push(("META-INF/encryption.xml".into(), "<a><CipherReference URI='Text/卷%201.xhtml'/></a>".into()));
    let file = zip(&parts.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>());
    let refusal = Document::read(&file[..], None, &ReadOptions::default());
    assert!(matches!(refusal, Err(Error::NotText(Foreign::Protected))));
}

#[test]
fn folders_give_up_pages_and_books_but_not_the_lock_files_of_word() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.HTM", "b.docx", "~$b.docx", "c.epub", "d.wiki", "e.pdf"] {
        fs::write(folder.path().join(name), docx("")).unwrap();
    }
    let found = find_files(&[folder.path().into()]);
    let names: Vec<_> = found.files.iter().map(|file| file.relative.to_str().unwrap()).collect();
    assert_eq!((&names[..], found.passed_over), (&["a.HTM", "b.docx", "c.epub", "d.wiki"][..], 2));
}
