//! EPUB: a zip of web pages, read in the order of its spine.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;

use super::events::{Node, attribute, walk_part};
use super::html::Html;
use super::syntax::Syntax;
use crate::document::archive::{Archive, parts};
use crate::document::error::Error;
use crate::document::foreign::Foreign;
use crate::document::transcript::Transcript;

/// The part that every EPUB has, and that names its list of contents.
pub const EPUB_CONTAINER: &str = "META-INF/container.xml";
const ENCRYPTION: &str = "META-INF/encryption.xml";

pub struct Epub;

impl Syntax for Epub {
    fn transcribe(&mut self, source: &str, _ended: bool, out: &mut Transcript) -> Result<usize, Error> {
        for part in parts(source)? {
            out.origin = part.start;
            Html.transcribe(part.text, true, out)?;
            out.part();
        }
        Ok(source.len())
    }

    fn parts(&self, archive: &mut Archive) -> Result<Vec<String>, Error> {
        let package = paths(archive, EPUB_CONTAINER, "rootfile", "full-path")?.into_iter().next();
        let package = package.ok_or_else(|| Error::damaged("it names no package"))?;
        let (mut pages, mut spine) = (HashMap::new(), Vec::new());
        walk_part(&package, &archive.text(&package)?, |node, _| {
            let Node::Start(tag) = node else { return };
            let value = |name| attribute(tag, name).unwrap_or_default();
            match tag.local_name().as_ref() {
                "item"
                    if value("media-type").contains("html")
                        && !value("properties").split(' ').any(|p| p == "nav") =>
                {
                    pages.insert(value("id"), resolve(&package, &value("href")));
                }
                "itemref" => spine.push(value("idref")),
                _ => {}
            }
        })?;
        let mut names: Vec<_> = spine.iter().filter_map(|id| pages.remove(id)).collect();
        // Readers pass over a page that is listed but missing, and show one that is listed twice once.
        let mut seen = std::collections::HashSet::new();
        names.retain(|name| archive.has(name) && seen.insert(name.clone()));
        // Fonts are often obfuscated in books whose text is not.
        if archive.has(ENCRYPTION)
            && paths(archive, ENCRYPTION, "CipherReference", "URI")?.iter().any(|p| seen.contains(p))
        {
            return Err(Error::NotText(Foreign::Protected));
        }
        if names.is_empty() { Err(Error::damaged("it has no page of text")) } else { Ok(names) }
    }
}

/// The parts that the `key` attributes of the `element`s in a part name.
fn paths(archive: &mut Archive, part: &str, element: &str, key: &str) -> Result<Vec<String>, Error> {
    let mut paths = Vec::new();
    walk_part(part, &archive.text(part)?, |node, _| match node {
        Node::Start(tag) if tag.local_name().as_ref() == element => {
            paths.extend(attribute(tag, key).map(|path| resolve("", &path)));
        }
        _ => {}
    })?;
    Ok(paths)
}

/// The name of the part that `address` leads to from the part `from`.
fn resolve(from: &str, address: &str) -> String {
    let address = percent_decode_str(address.split('#').next().unwrap_or_default()).decode_utf8_lossy();
    let mut path: Vec<_> = from.split('/').collect();
    path.pop();
    for step in address.split('/') {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            _ => path.push(step),
        }
    }
    path.join("/")
}
