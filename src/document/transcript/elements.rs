//! What the elements of any markup can mean for the text in them.

use std::ops::Range;

use super::{Place, Transcript, Treatment};
use crate::document::glyphs::{is_han, is_stand_in};
use crate::document::scan::{NOTE_CLOSE, NOTE_OPEN, mark_of};
use crate::text::UNKNOWN;

/// A cell or an item of at most this many characters names something, unless it ends as a sentence does.
const LONGEST_LABEL: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The text runs through it.
    Inline,
    /// Marks at its edges go outside it.
    Phrase,
    /// A phrase that no mark enters.
    Name,
    /// A name that must keep its own marks too, as a link whose text is its address must.
    Target,
    /// Its contents are not read.
    Hidden,
    /// It is not read, and belongs with the character before, as a ruby does.
    Gloss,
    /// It stands for one character.
    Glyph,
    /// A text of its own, which the text around it is read across.
    Note,
    Heading,
}

/// An element that is open.
#[derive(Clone, Copy)]
pub struct Element {
    pub role: Role,
    pub place: Place,
    start: usize,
}

/// Whether a cell or an item that holds `text` is a label, and no sentence.
pub fn is_label(text: &str) -> bool {
    let text = text.trim();
    text.chars().nth(LONGEST_LABEL).is_none()
        && !text.contains(|c| "曰也矣乎哉焉兮".contains(c) || mark_of(c).is_some())
}

impl Transcript {
    /// Opens an element whose start tag is `tag`.
    pub fn enter(&mut self, role: Role, tag: Range<usize>) -> Element {
        let role = match role {
            _ if self.hidden > 0 => Role::Inline,
            Role::Heading if self.notes > 0 => Role::Hidden,
            role => role,
        };
        let element = Element { role, place: self.place(), start: tag.start };
        match role {
            Role::Inline | Role::Glyph => {}
            Role::Phrase | Role::Name | Role::Target => self.open_at(tag.start),
            Role::Hidden | Role::Gloss => self.hidden += 1,
            Role::Note => {
                self.put(NOTE_OPEN, tag);
                self.leave_edges();
                self.notes += 1;
            }
            Role::Heading => self.part(),
        }
        element
    }

    /// Closes the innermost element, whose end tag is `tag`.
    pub fn leave(&mut self, Element { role, place, start }: Element, tag: Range<usize>) {
        match role {
            Role::Inline => {}
            Role::Phrase | Role::Name | Role::Target if self.since(place).is_empty() => {
                self.opening = self.opening.and(place.opening);
            }
            Role::Phrase => self.close_at(tag.end),
            Role::Name | Role::Target => {
                // Reaching past a mark at the edge settles the gap that it stands in.
                let text = self.since(place);
                let reach =
                    |c: Option<char>| usize::from(role == Role::Target && c.and_then(mark_of).is_some());
                let (before, after) = (reach(text.chars().next()), reach(text.chars().next_back()));
                self.map.seal(place.text.saturating_sub(before)..self.len() + after);
                self.close_at(tag.end);
            }
            Role::Hidden => self.hidden -= 1,
            Role::Gloss => {
                self.hidden -= 1;
                self.close_at(tag.end);
            }
            Role::Glyph => {
                let mut chars = self.since(place).trim().chars();
                let c = chars.next().filter(|&c| (is_han(c) || is_stand_in(c)) && !chars.any(is_han));
                self.rewind(place);
                self.put(c.unwrap_or(UNKNOWN), start..tag.end);
            }
            Role::Note => {
                self.notes -= 1;
                if self.since(place).trim_start_matches(NOTE_OPEN).trim().is_empty() {
                    self.rewind(place);
                } else {
                    self.put(NOTE_CLOSE, tag);
                    (self.last, self.opening) = (place.last, None);
                }
            }
            Role::Heading => self.end(Treatment::Heading),
        }
    }

    /// Whether what is written now is not read.
    pub fn is_hidden(&self) -> bool {
        self.hidden > 0
    }

    /// Keeps new marks out of the text since `place`.
    pub fn seal_since(&mut self, place: Place) {
        if !self.since(place).is_empty() {
            self.map.seal(place.text..self.len());
        }
    }

    /// Keeps new marks away from both sides of the text since `place`.
    pub fn seal_around(&mut self, place: Place) {
        if self.hidden == 0 {
            self.map.seal(place.text.saturating_sub(1)..self.len() + 1);
        }
    }

    /// Whether the text that belongs to no stretch yet is one name and nothing else.
    pub fn has_only_a_name(&self) -> bool {
        let text = self.len() - self.unended().len()..self.len();
        self.map.seals.last() == Some(&text)
    }
}

impl Element {
    /// Whether the transcript is none the worse if the element is never closed.
    pub fn is_forgettable(&self) -> bool {
        !matches!(self.role, Role::Hidden | Role::Gloss | Role::Note)
    }
}
