//! What is refused, and how it is named.

use judou::document::{Document, Error, Foreign, Form, ReadOptions};

use crate::files::{docx, zip};
use crate::support::{complaint, in_form, judou};

fn refusal(source: impl AsRef<[u8]>, options: &ReadOptions) -> Error {
    Document::read(source.as_ref(), None, options).unwrap_err()
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let message = |source: &str, form| refusal(source, &in_form(form)).to_string();
    assert!(message("<p>\n仁者</q>", Form::Xml).starts_with("malformed XML at line 2"));
    assert!(message("<p>仁者", Form::Xml).contains("ends inside an element"));
    assert!(message("[\n{\"text\": 仁}]", Form::Json).starts_with("malformed JSON at line 2"));
    assert!(
        message("{\"text\":\"仁\"}\n{\"text\":\n", Form::Jsonl).starts_with("malformed JSON Lines at line 2")
    );
    assert!(message("{\"body\":\"仁\"}\n", Form::Jsonl).ends_with("(found \"body\")"));
    assert!(message("id,body\n1,仁\n", Form::Csv).ends_with("(found \"id\", \"body\")"));
    assert!(message("id,text\n1,\"仁\n2,義\n", Form::Csv).starts_with("malformed CSV at line 2"));
    assert!(message("a\n仁\0", Form::Plain).starts_with("line 2 holds a NUL byte"));
    assert!(message("id,text\n1,仁,義\n", Form::Csv).contains("more fields"));
    assert!(matches!(refusal("[".repeat(100_000), &in_form(Form::Json)), Error::TooDeep { .. }));
    assert!(matches!(refusal("<a>".repeat(100_000), &in_form(Form::Xml)), Error::TooDeep { .. }));
}

#[test]
fn an_endless_json_file_is_refused() {
    let endless = std::io::repeat(b' ');
    assert!(matches!(Document::read(endless, None, &in_form(Form::Json)), Err(Error::TooLarge { .. })));
}

#[test]
fn what_is_not_text_is_refused_by_the_name_of_its_kind() {
    let types = |kind: &str| {
        zip(&[("[Content_Types].xml", &format!("<Types a='application/vnd.{kind}.main+xml'/>"))])
    };
    for (file, kind) in [
        (b"%PDF-1.7\n%\xe2\xe3".to_vec(), Foreign::Pdf),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0".to_vec(), Foreign::OldOffice),
        (b"{\\rtf1\\ansi}".to_vec(), Foreign::Rtf),
        (b"\x89PNG\r\n\x1a\n\0\0".to_vec(), Foreign::Image),
        (b"\xff\xd8\xff\xe0\0".to_vec(), Foreign::Image),
        (types("spreadsheetml.sheet"), Foreign::Spreadsheet),
        (types("presentationml.presentation"), Foreign::Slides),
        (zip(&[("mimetype", "application/vnd.oasis.opendocument.text")]), Foreign::OpenDocument),
        (zip(&[("a.txt", "仁者人也")]), Foreign::Archive),
    ] {
        for options in [ReadOptions::default(), in_form(Form::Docx), in_form(Form::Plain)] {
            assert!(matches!(refusal(&file, &options), Error::NotText(found) if found == kind), "{kind:?}");
        }
    }
    let message = complaint(judou().args(["--model", "fast"]).write_stdin("%PDF-1.7\n"), 2);
    assert!(
        message.contains("a PDF") && message.contains("OCR") && !message.contains("encoding"),
        "{message}"
    );
}

#[test]
fn a_zip_that_is_cut_short_or_too_large_is_refused() {
    let options = ReadOptions::default();
    let file = docx(&" ".repeat(2 << 20));
    assert!(matches!(refusal(&file[..file.len() - 30], &options), Error::Damaged { .. }));
    assert!(matches!(refusal("仁者人也", &in_form(Form::Docx)), Error::Damaged { .. }));
    assert!(matches!(Document::read_within(&file[..], None, &options, 1 << 20), Err(Error::TooLarge { .. })));

    // The zip's directory says how large its last part unpacks.
    let claiming = |size: u32| {
        let (mut file, at) =
            (file.clone(), file.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap());
        file[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
        refusal(file, &options)
    };
    assert!(matches!(claiming(2 << 30), Error::TooLarge { .. }));
    assert!(matches!(claiming(100), Error::Damaged { .. }));
}
