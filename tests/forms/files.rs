//! Making files of each form, and checking where their marks go.

use std::io::{Cursor, Read, Write};

use judou::document::Form;
use judou::punctuator::Format;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::support::{by_rules, rules};

/// A text in which ⟦⟧ stand around the new marks, without those marks and with them.
pub fn before_and_after(expected: &str) -> (String, String) {
    (expected.split(['⟦', '⟧']).step_by(2).collect(), expected.replace(['⟦', '⟧'], ""))
}

/// Checks that `expected` is what the rules make of it once the marks in ⟦⟧ are taken out.
#[track_caller]
pub fn check(form: Form, expected: &str) {
    let (before, after) = before_and_after(expected);
    assert_eq!(by_rules(&before, form), after);
}

/// A file as the rules punctuate it, when no form is named.
pub fn tagged(file: &[u8]) -> Vec<u8> {
    let mut output = Vec::new();
    rules().punctuate_stream(file, &mut output, Format::Text).unwrap();
    output
}

pub fn zip(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        let method =
            if *name == "mimetype" { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        writer.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// The name and the text of each part of a zip, in order.
pub fn unzip(file: &[u8]) -> Vec<(String, String)> {
    let mut archive = ZipArchive::new(Cursor::new(file)).unwrap();
    let part = |index| {
        let (mut part, mut text) = (archive.by_index(index).unwrap(), String::new());
        part.read_to_string(&mut text).unwrap();
        (part.name().unwrap().into_owned(), text)
    };
    (0..ZipArchive::new(Cursor::new(file)).unwrap().len()).map(part).collect()
}

/// A Word document as a Chinese Word saves it, whose style `1` is a heading.
pub fn docx(body: &str) -> Vec<u8> {
    let styles = "<w:styles><w:style w:styleId='1'><w:name w:val='heading 1'/></w:style>\
                  <w:style w:styleId='a3'><w:name w:val='篇名'/><w:basedOn w:val='1'/></w:style></w:styles>";
    zip(&[
        (
            "[Content_Types].xml",
            "<Types><Override ContentType='wordprocessingml.document.main+xml'/></Types>",
        ),
        (
            "_rels/.rels",
            "<Relationships><Relationship Type='a/officeDocument' Target='/word/document2.xml'/></Relationships>",
        ),
        ("word/styles.xml", styles),
        (
            "word/footnotes.xml",
            "<w:footnotes><w:p><w:r><w:t>仁者人也親親為大</w:t></w:r></w:p></w:footnotes>",
        ),
        ("word/document2.xml", &format!("<w:document><w:body>{body}</w:body></w:document>")),
    ])
}

pub fn epub(page: &str) -> Vec<u8> {
    let package = "<package><manifest><item id='a' href='../Text/%E5%8D%B7%201.xhtml' media-type='application/xhtml+xml'/>\
                   <item id='n' href='nav.xhtml' properties='nav' media-type='application/xhtml+xml'/></manifest>\
                   <spine><itemref idref='n'/><itemref idref='a'/></spine></package>";
    zip(&[
        ("mimetype", "application/epub+zip"),
        ("META-INF/container.xml", "<container><rootfile full-path='OEBPS/content.opf'/></container>"),
        ("OEBPS/content.opf", package),
        ("OEBPS/nav.xhtml", "<html><p>仁者人也親親為大</p></html>"),
        (
            "Text/卷 1.xhtml",
            &format!("<?xml version='1.0'?>\n<html><head><title/></head><body>{page}</body></html>"),
        ),
    ])
}
