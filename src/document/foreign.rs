//! Files that are not read, told by their first bytes.

use std::fmt;

use serde::Serialize;

/// A kind of file that is not read. Its `Display` names it, and says what to do instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Foreign {
    Pdf,
    /// A `.doc`, `.xls` or `.wps`, or any Office file that has a password.
    OldOffice,
    Rtf,
    OpenDocument,
    Spreadsheet,
    Slides,
    Image,
    /// DjVu or CAJ.
    Scan,
    Kindle,
    WebArchive,
    Archive,
    /// An EPUB or a zip whose text is encrypted.
    Protected,
}

/// How many bytes tell the kinds apart.
pub const SIGNATURE: usize = 68;

impl Foreign {
    pub(super) fn of_start(start: &[u8]) -> Option<Self> {
        let has = |at: usize, magic: &[u8]| start.get(at..).is_some_and(|rest| rest.starts_with(magic));
        let begins = |magics: &[&[u8]]| magics.iter().any(|magic| has(0, magic));
        Some(match () {
            () if begins(&[b"%PDF-"]) => Self::Pdf,
            () if begins(&[b"\xd0\xcf\x11\xe0"]) => Self::OldOffice,
            () if begins(&[b"{\\rtf"]) => Self::Rtf,
            () if begins(&[b"\x89PNG\r", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"]) => {
                Self::Image
            }
            () if has(4, b"jP  ")
                || (has(0, b"BM") && has(6, &[0; 4]))
                || (has(0, b"RIFF") && has(8, b"WEBP")) =>
            {
                Self::Image
            }
            () if [b"heic", b"mif1", b"avif"].iter().any(|brand| has(4, b"ftyp") && has(8, *brand)) => {
                Self::Image
            }
            () if begins(&[b"AT&TFORM", b"CAJ\0", b"HN\0", b"KDH 2"]) => Self::Scan,
            () if has(60, b"BOOKMOBI") => Self::Kindle,
            () if begins(&[b"MIME-Version:", b"From: <Saved by", b"bplist00"]) => Self::WebArchive,
            () if begins(&[b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"]) => {
                Self::Archive
            }
            () => return None,
        })
    }
}

impl fmt::Display for Foreign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, remedy) = match self {
            Self::Pdf => ("a PDF", "export or copy its text to a .txt or .docx file, by OCR if it is a scan"),
            Self::OldOffice => (
                "an old Word or Excel file (.doc, .xls), or one with a password",
                "save it as .docx, or a table as CSV, with no password",
            ),
            Self::Rtf => ("an RTF document", "save it as .docx"),
            Self::OpenDocument => ("an OpenDocument text (.odt)", "save it as .docx"),
            Self::Spreadsheet => ("an Excel or other spreadsheet (.xlsx, .ods)", "save it as CSV in UTF-8"),
            Self::Slides => ("a PowerPoint or other presentation", "copy its text to a .txt or .docx file"),
            Self::Image => ("an image", "turn it into text with an OCR program"),
            Self::Scan => ("a scanned book (DjVu or CAJ)", "export its text, or make it with an OCR program"),
            Self::Kindle => ("a Kindle book (MOBI)", "convert it to EPUB"),
            Self::WebArchive => ("a web archive (.mht)", "save the page as HTML"),
            Self::Archive => ("a zip or other archive", "unpack it"),
            Self::Protected => ("an encrypted book or zip", "use a copy that is not protected"),
        };
        write!(f, "this is {kind}, which cannot be read; {remedy}")
    }
}
