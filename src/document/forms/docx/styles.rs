//! What Word's styles and direct formatting say about text.

use std::collections::HashMap;

use quick_xml::events::BytesStart;

use crate::document::archive::Part;
use crate::document::error::Error;
use crate::document::forms::events::{Node, attribute, walk_part};

/// The starts of the names of paragraph styles that are not running text.
const HEADINGS: [&str; 7] = ["heading", "title", "subtitle", "toc", "caption", "author", "index"];

/// The formatting that matters for marks. `None` is whatever the style has.
#[derive(Clone, Copy, Default)]
pub struct Look {
    pub is_heading: Option<bool>,
    pub is_hidden: Option<bool>,
    /// Raised, lowered or set in two rows.
    pub is_small: Option<bool>,
    /// Underlined or dotted, as names and stressed words are.
    pub is_lined: Option<bool>,
}

impl Look {
    /// Takes in one property of a paragraph or a run.
    pub fn add(&mut self, name: &str, tag: &BytesStart) {
        let is_not = |off: &[&str]| Some(!attribute(tag, "val").is_some_and(|value| off.contains(&&*value)));
        match name {
            "outlineLvl" => self.is_heading = is_not(&["9"]),
            "vanish" => self.is_hidden = is_not(&["0", "false", "off"]),
            "vertAlign" => self.is_small = is_not(&["baseline"]),
            "eastAsianLayout" if attribute(tag, "combine").is_some_and(|on| on == "1" || on == "true") => {
                self.is_small = Some(true);
            }
            "u" | "em" if self.is_lined != Some(true) => self.is_lined = is_not(&["none"]),
            _ => {}
        }
    }

    pub fn over(self, base: Self) -> Self {
        Self {
            is_heading: self.is_heading.or(base.is_heading),
            is_hidden: self.is_hidden.or(base.is_hidden),
            is_small: self.is_small.or(base.is_small),
            is_lined: self.is_lined.or(base.is_lined),
        }
    }

    fn of_name(name: &str) -> Self {
        let name = name.to_ascii_lowercase();
        Self {
            is_heading: HEADINGS.iter().any(|start| name.starts_with(start)).then_some(true),
            ..Self::default()
        }
    }
}

/// Each style by its id, with the id of the one that it is based on.
#[derive(Default)]
pub struct Styles(HashMap<String, (Look, Option<String>)>);

impl Styles {
    pub fn read(part: &Part) -> Result<Self, Error> {
        let (mut styles, mut id) = (Self::default(), String::new());
        walk_part(part.name, part.text, |node, _| {
            let Node::Start(tag) = node else { return };
            match (tag.local_name().as_ref(), styles.0.get_mut(&id)) {
                ("style", _) => {
                    id = attribute(tag, "styleId").unwrap_or_default();
                    styles.0.insert(id.clone(), Default::default());
                }
                // Ids are in the language of the user's Word, but the names of its own styles are English.
                ("name", Some(style)) => style.0 = Look::of_name(&attribute(tag, "val").unwrap_or_default()),
                ("basedOn", Some(style)) => style.1 = attribute(tag, "val"),
                (name, Some(style)) => style.0.add(name, tag),
                _ => {}
            }
        })?;
        Ok(styles)
    }

    pub fn look(&self, id: &str) -> Look {
        let lineage = std::iter::successors(self.0.get(id), |style| self.0.get(style.1.as_ref()?));
        // Styles may be based on each other in a circle.
        lineage.take(16).map(|style| style.0).reduce(Look::over).unwrap_or_else(|| Look::of_name(id))
    }
}
