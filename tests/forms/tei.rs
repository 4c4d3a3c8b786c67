//! TEI, and CBETA's use of it.

use judou::document::{Document, Form, ReadOptions};

use crate::files::{check, tagged};
use crate::support::{by_rules, read};

#[test]
fn tei_gains_marks_in_its_text_nodes_only() {
    check(
        Form::Xml,
        "\u{feff}<?xml version='1.0'?>\r\n<!DOCTYPE TEI [<!ENTITY rare 'x'>]>\
         <TEI><teiHeader><p>仁者人也親親</p></teiHeader><text><body><head>義者宜也</head><byline>某也撰</byline>\
         <p n='是也'  >仁者人<lb/>\r\n  也⟦。⟧<note>人謂人身而言⟦。⟧</note>親&#x4E5F;⟦。⟧&rare;<g ref='#a'>也</g>⟦。⟧為大⟦。⟧<!--是也--></p>\
         <p>子曰⟦：「⟧<persName>顏回</persName><app><lem>賢</lem><rdg>仁也</rdg></app><![CDATA[乎⟦？」⟧]]></p>\
         <lg><l>床前明月光⟦，⟧</l><l>疑是地上霜⟦。⟧</l></lg></body><back><p>是也非也</p></back></text></TEI>",
    );
    assert_eq!(
        read("<p>如是<note><p>一本也</p><p>二本也</p></note>我\n<pb/>聞</p>"),
        ["注:一本也", "注:二本也", "如是我聞"]
    );
}

#[test]
fn no_stop_goes_inside_a_name() {
    check(Form::Xml, "<p>有<persName>也先</persName>者至<placeName>可也</placeName>⟦。⟧而止⟦。⟧</p>");
    check(Form::Xml, "<p>吾讀⟦《⟧<title>論語</title>⟦》⟧而悟⟦。⟧</p>");
    check(Form::Xml, "<div><quote><persName>孔子</persName>曰⟦：「⟧可乎⟦？」⟧</quote></div>");
    check(Form::Xml, "<list><item><title>仁也經一卷又一卷</title></item><item>功德品</item></list>");
}

#[test]
fn a_mark_at_the_edge_goes_outside_the_whole() {
    for whole in [
        "<choice><sic>他</sic><corr>也</corr></choice>",
        "<choice>\n  <orig>也</orig>\n  <reg>乎</reg>\n</choice>",
        "<app><rdg>乎</rdg><lem>也<note type='cf1'>T01</note></lem></app>",
        "<app><rdg>也</rdg><rdg>乎</rdg></app>",
        "<subst><del>乎</del><add>也</add></subst>",
        "<supplied>也</supplied>",
        "<unclear>也</unclear>",
        "<ruby><rb>也</rb><rt>是也</rt></ruby>",
        "<cb:yin><cb:zi>也</cb:zi><cb:sg>二合</cb:sg></cb:yin>",
        "<cb:tt><cb:t xml:lang='sa-Sidd'><g ref='#SD-1'/></cb:t><cb:t xml:lang='zh-Hant'>也</cb:t></cb:tt>",
    ] {
        check(Form::Xml, &format!("<p>仁者人{whole}⟦。⟧親親為大⟦。⟧</p>"));
    }
}

#[test]
fn cbeta_is_read_as_its_documentation_says() {
    assert_eq!(read("<p>是<unclear/>是歕<space quantity='0'/>如是</p>"), ["是□是歕如是"]);
    assert_eq!(read("<p>次出<cb:sg>上聲短呼也</cb:sg>真言</p>"), ["注:上聲短呼也", "次出真言"]);
    check(
        Form::Xml,
        "<div><p cb:type='head1'>仁者人也品</p><p>淵博也⟦。⟧<note type='orig' place='foot text'>韞也＝溫也【宋】</note>\
         韞而彌廣⟦。⟧</p><entry><form>師資也</form><cb:def><p>善人之師也⟦。⟧</p></cb:def></entry>\
         <lg><l>諸惡莫作⟦，⟧<caesura/>諸善奉行⟦。⟧</l></lg></div>",
    );
}

#[test]
fn a_declared_encoding_is_read_and_the_output_declares_utf_8() {
    let file = |label: &str, text: &str| format!("<?xml version='1.0' encoding='{label}'?>\n<p>{text}</p>");
    let expected = file("UTF-8", "仁者人也。親親為大。");
    let bare = |label| file(label, "仁者人也親親為大");
    for encoding in [encoding_rs::GB18030, encoding_rs::BIG5] {
        assert_eq!(tagged(&encoding.encode(&bare(encoding.name())).0), expected.as_bytes());
        // Saved again as UTF-8, under the old declaration.
        assert_eq!(tagged(bare(encoding.name()).as_bytes()), expected.as_bytes());
    }
    for (bom, unit) in
        [("\u{feff}", u16::to_le_bytes as fn(_) -> _), ("\u{feff}", u16::to_be_bytes), ("", u16::to_le_bytes)]
    {
        let bytes: Vec<_> = format!("{bom}{}", bare("UTF-16")).encode_utf16().flat_map(unit).collect();
        assert_eq!(tagged(&bytes), format!("{bom}{expected}").as_bytes());
    }
    assert_eq!(by_rules(&bare("Big5"), Form::Xml), file("Big5", "仁者人也。親親為大。"));
}

#[test]
fn what_is_shown_has_one_reading_and_no_markup() {
    let source = "<TEI><teiHeader>書目</teiHeader><head>卷一</head><p>仁者\n<lb/>人&#x4E5F;，\
                  <choice><sic>新</sic><corr>親</corr></choice><note>去聲</note><g/></p><lg><l>山高</l><l>水長</l></lg></TEI>";
    let document = Document::parse(source.into(), Form::Xml, &ReadOptions::default()).unwrap();
    assert_eq!(document.shown(0..source.len()), "卷一\n仁者人也，親（去聲）□\n山高\n水長");
    let kinds: Vec<_> = document.blocks().iter().map(|block| format!("{:?}", block.kind)).collect();
    assert_eq!(kinds, ["Heading", "Prose", "Verse"]);
    let spellings: String = document.passages()[1].spans.iter().map(|span| document.spelling(span)).collect();
    assert_eq!(spellings, "仁者人也親□");
}
