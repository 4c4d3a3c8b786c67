//! JSON, JSON Lines, CSV and TSV.

use judou::document::{Document, Error, Form, ReadOptions};

use crate::files::check;
use crate::support::{by_rules, in_form, rules};

#[test]
fn the_dump_is_read_by_shape() {
    check(
        Form::Json,
        r#"[{"title": "是也", "id": 1.50, "paragraphs": ["床前明月光⟦，⟧", "疑是地上霜⟦。⟧"], "notes": [{"content": "是也非也"}]},
            {"content": [{"chapter": "是也", "paragraphs": [{"subchapter": "是也", "paragraphs": ["仁者人也⟦。⟧"]}]}]},
            {"para": ["\u4ec1\u4e5f⟦。⟧\ud842\udfb7\"也⟦。⟧\""], "comment": ["是也非也"]}, {"content": "義者宜也⟦。⟧\n\n尊賢為大者也⟦。⟧"}]"#,
    );
}

#[test]
fn a_poem_of_the_dump_is_one_passage_with_its_record() {
    let source = r#"{"paragraphs": ["山月照空庭。（見《某集》卷二。", "）。", "風來竹有聲。"], "title": "山中", "dynasty": "tang"}"#;
    let document = Document::parse(source.into(), Form::Json, &ReadOptions::default()).unwrap();
    let [note, poem] = document.passages() else { panic!("{document:?}") };
    assert!(note.is_note && !poem.is_note && !poem.unbalanced);
    assert_eq!((poem.text.len(), &poem.element_ends[..]), (10, &[5, 5, 10][..]));
    let record = poem.record.as_ref().unwrap();
    assert_eq!((record.title.as_deref(), record.dynasty.as_deref()), (Some("山中"), Some("tang")));
}

#[test]
fn json_lines_change_in_the_named_field_only() {
    let source = "{\"text\":\"是也非\",\"body\":\"是也非\"}\r\n\r\n{\"body\":null}";
    let named = ReadOptions { field: Some("body".into()), ..ReadOptions::default() };
    assert_eq!(rules().with_options(named).punctuate(source).unwrap(), source.replace("非\"}", "。非。\"}"));
    assert_eq!(by_rules(source, Form::Jsonl), source.replace("是也非\",", "是也。非。\","));
}

#[test]
fn tables_change_in_one_column_only() {
    check(
        Form::Csv,
        "\u{feff}id,Text,title\r\n=1+1,仁者人也⟦。⟧親親⟦。⟧,是也\r\n\r\n2,\"子曰⟦：⟧\"\"可乎⟦？⟧\"\"\",\"a,\"\"也\"\r\n3\r\n",
    );
    check(Form::Csv, "sep=;\n詩選也\nid;正文\n1;\"床前明月光⟦，⟧\n疑是地上霜⟦。⟧\"");
    check(Form::Tsv, "text\tid\n仁者人也⟦。⟧親親⟦。⟧\t1\n");
}

#[test]
fn strings_in_no_object_are_texts() {
    check(Form::Json, r#"["仁者人也⟦。⟧親親為大⟦。⟧", "尊賢為大⟦。⟧"]"#);
}

#[test]
fn json_with_no_readable_text_names_the_fields_that_have_some() {
    let offered = |source: &str, field: Option<&str>| {
        let options = ReadOptions { field: field.map(Into::into), ..in_form(Form::Json) };
        match Document::read(source.as_bytes(), None, &options) {
            Err(Error::NoField { found, .. }) => Some(found),
            other => other.map(|_| None).unwrap(),
        }
    };
    assert_eq!(offered(r#"{"id": 1, "正文": "仁者人也"}"#, None).unwrap(), ["正文"]);
    assert_eq!(offered(r#"[{"id": "a", "text": null, "a": {"body": ["\u4ec1"]}}]"#, None).unwrap(), ["body"]);
    assert_eq!(offered(r#"{"id": 1, "text": "仁者人也"}"#, Some("typo")).unwrap(), ["text"]);
    assert_eq!(offered(r#"{"id": 1, "text": "仁者人也"}"#, Some("id")).unwrap(), ["text"]);
    assert_eq!(offered(r#"[{"name": "李白", "desc": "字太白"}]"#, None), None);
    assert_eq!(offered(r#"{"text": "Hello"}"#, None), None);
}

#[test]
fn a_table_in_another_encoding_gains_the_byte_order_mark_that_excel_needs() {
    let table = "text\n白日依山盡黃河入海流\n";
    let (utf8, marked) = (crate::support::tag(&["--form", "csv"], table), "text\n白日依山盡，黃河入海流。\n");
    let gb18030 = encoding_rs::GB18030.encode(table).0;
    let recoded = crate::support::tag(&["--form", "csv", "--encoding", "gb18030"], gb18030);
    assert_eq!((&*utf8, recoded), (marked, format!("\u{feff}{marked}")));
}
