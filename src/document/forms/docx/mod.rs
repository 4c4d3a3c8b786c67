//! Word documents. Marks go into the runs of the body, and every other part stays as it is.

mod body;
mod styles;

use std::borrow::Cow;

use super::events::{Node, attribute, walk, walk_part};
use super::syntax::Syntax;
use crate::document::archive::{Archive, parts};
use crate::document::error::Error;
use crate::document::transcript::Transcript;
use styles::Styles;

const RELATIONSHIPS: &str = "_rels/.rels";
const STYLES: &str = "word/styles.xml";

pub struct Docx;

impl Syntax for Docx {
    fn transcribe(&mut self, source: &str, _ended: bool, out: &mut Transcript) -> Result<usize, Error> {
        let parts = parts(source)?;
        let styles = parts.get(1).map(Styles::read).transpose()?.unwrap_or_default();
        parts.first().map_or(Ok(()), |body| body::transcribe(body, &styles, out))?;
        Ok(source.len())
    }

    /// The body, then the styles, which tell headings from text.
    fn parts(&self, archive: &mut Archive) -> Result<Vec<String>, Error> {
        let mut body = "word/document.xml".to_owned();
        if archive.has(RELATIONSHIPS) {
            walk_part(RELATIONSHIPS, &archive.text(RELATIONSHIPS)?, |node, _| match node {
                Node::Start(tag)
                    if attribute(tag, "Type").is_some_and(|kind| kind.ends_with("/officeDocument")) =>
                {
                    body = attribute(tag, "Target").unwrap_or_default().trim_start_matches('/').into();
                }
                _ => {}
            })?;
        }
        Ok([body].into_iter().chain(archive.has(STYLES).then(|| STYLES.into())).collect())
    }

    /// A mark beside a ruby or a symbol stands bare in its run, and needs a text element around it.
    fn mend<'a>(&self, part: &'a str) -> Cow<'a, str> {
        if !body::may_have_bare_marks(part) {
            return part.into();
        }
        let (mut mended, mut copied, mut open) = (String::new(), 0, Vec::new());
        let walked = walk(part, |node, span| match node {
            Node::Start(tag) => open.push(span.start + 1..span.start + 1 + tag.name().0.len()),
            Node::End => drop(open.pop()),
            Node::Text | Node::Verbatim => {
                let prefix = open.last().and_then(|name| part[name.clone()].strip_suffix('r'));
                let marks = part[span.clone()].trim_ascii();
                if let Some(prefix) =
                    prefix.filter(|p| !marks.is_empty() && (p.is_empty() || p.ends_with(':')))
                {
                    mended.extend([&part[copied..span.start], "<", prefix, "t>", marks, "</", prefix, "t>"]);
                    copied = span.end;
                }
            }
        });
        if walked.is_ok() { (mended + &part[copied..]).into() } else { part.into() }
    }
}
