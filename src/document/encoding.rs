//! Character encodings, and the declarations of them in XML and HTML.

use std::ops::Range;
use std::str::FromStr;
use std::sync::LazyLock;

use encoding_rs::{Decoder, DecoderResult, UTF_8, UTF_16BE, UTF_16LE};
use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use super::error::Error;

/// How far into a file a declaration is looked for, in bytes. Browsers look beyond the standard's 1,024 too.
const HEAD: usize = 16 << 10;

/// A character encoding, parsed from a label such as `gb18030` or `big5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Encoding(&'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Self, Error> {
        let known = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        known.map(Self).ok_or_else(|| Error::UnknownEncoding(label.to_owned()))
    }
}

impl TryFrom<String> for Encoding {
    type Error = Error;

    fn try_from(label: String) -> Result<Self, Error> {
        label.parse()
    }
}

impl From<Encoding> for String {
    fn from(encoding: Encoding) -> Self {
        encoding.0.name().into()
    }
}

/// Turns bytes into text. A byte-order mark stays, as U+FEFF.
pub struct Decoding {
    decoder: Decoder,
    lines: usize,
}

impl Decoding {
    /// For an input that begins with `start`.
    pub fn new(start: &[u8], named: Option<Encoding>) -> Self {
        let encoding = match start {
            // XML need not have a byte-order mark.
            [b'<', 0, b'?', 0, ..] => UTF_16LE,
            [0, b'<', 0, b'?', ..] => UTF_16BE,
            _ => encoding_rs::Encoding::for_bom(start).map_or(named.map_or(UTF_8, |e| e.0), |bom| bom.0),
        };
        Self { decoder: encoding.new_decoder_without_bom_handling(), lines: 0 }
    }

    /// The text of `start`, as far as it is valid.
    pub fn preview(start: &[u8], named: Option<Encoding>) -> String {
        Self::new(start, named).decoder.encoding().decode_without_bom_handling(start).0.into_owned()
    }

    pub fn is_utf8(&self) -> bool {
        self.decoder.encoding() == UTF_8
    }

    pub fn decode(&mut self, bytes: &[u8], ended: bool) -> Result<String, Error> {
        let room = self.decoder.max_utf8_buffer_length_without_replacement(bytes.len());
        let mut text = String::with_capacity(room.unwrap_or_default());
        let (result, _) = self.decoder.decode_to_string_without_replacement(bytes, &mut text, ended);
        // No text holds NUL, but UTF-16 read as UTF-8 does.
        let nul = memchr::memchr(0, text.as_bytes());
        self.lines += memchr::memchr_iter(b'\n', &text.as_bytes()[..nul.unwrap_or(text.len())]).count();
        let line = self.lines + 1;
        match (nul, result) {
            (Some(_), _) => Err(Error::Nul { line }),
            (None, DecoderResult::InputEmpty) => Ok(text),
            _ => Err(Error::Encoding { encoding: self.decoder.encoding().name(), line }),
        }
    }
}

/// The text of a whole XML or HTML file. Its declarations then name UTF-8, in which it will be written.
pub fn decode_declared(bytes: &[u8], named: Option<Encoding>) -> Result<String, Error> {
    // An editor that saves a file as UTF-8 leaves its declaration as it was.
    let declared =
        labels(bytes).into_iter().next().filter(|_| named.is_none() && str::from_utf8(bytes).is_err());
    let declared = declared.map(|label| String::from_utf8_lossy(&bytes[label]).parse()).transpose()?;
    let mut text = Decoding::new(bytes, named.or(declared)).decode(bytes, true)?;
    for label in labels(text.as_bytes()).into_iter().rev() {
        if encoding_rs::Encoding::for_label(text[label.clone()].as_bytes()) != Some(UTF_8) {
            text.replace_range(label, "UTF-8");
        }
    }
    Ok(text)
}

/// Where the XML declaration and `meta` elements name an encoding.
fn labels(file: &[u8]) -> Vec<Range<usize>> {
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        let pattern =
            r#"(?is-u)<!--.*?-->|(?:<\?xml\s[^>]*?encoding|<meta\s[^>]*?charset)\s*=\s*["']?\s*([\w.:-]+)"#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    let declarations = DECLARATION.captures_iter(&file[..file.len().min(HEAD)]);
    declarations.filter_map(|found| Some(found.get(1)?.range())).collect()
}
