//! The marks that judou reads and writes.

use std::iter::repeat_n;

use serde::{Deserialize, Serialize};

/// A mark that makes a pause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Stop {
    Comma = 1,
    Period,
    Enumeration,
    Semicolon,
    Colon,
    Question,
    Exclamation,
}

impl Stop {
    pub const ALL: [Self; 7] = [
        Self::Comma,
        Self::Period,
        Self::Enumeration,
        Self::Semicolon,
        Self::Colon,
        Self::Question,
        Self::Exclamation,
    ];
    /// The classes of a gap: no stop (class 0), then the seven stops.
    pub const CLASSES: usize = 8;

    pub fn class(stop: Option<Self>) -> usize {
        stop.map_or(0, |stop| stop as usize)
    }

    pub fn from_class(class: usize) -> Option<Self> {
        class.checked_sub(1).map(|index| Self::ALL[index])
    }

    pub fn glyph(self) -> char {
        ['，', '。', '、', '；', '：', '？', '！'][self as usize - 1]
    }

    pub fn ends_sentence(self) -> bool {
        matches!(self, Self::Period | Self::Question | Self::Exclamation)
    }
}

/// The glyphs of quotation marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum QuoteStyle {
    /// 「」 with 『』 inside, as in traditional text.
    Corner,
    /// “” with ‘’ inside, as in simplified text.
    Curly,
}

/// One mark, apart from its glyph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    Stop(Stop),
    OpenQuote,
    CloseQuote,
    OpenTitle,
    CloseTitle,
}

impl Mark {
    /// Reads full-width, small and vertical forms. ASCII marks depend on their neighbours.
    pub fn from_char(c: char) -> Option<Self> {
        Some(match c {
            '，' | '﹐' | '︐' => Self::Stop(Stop::Comma),
            '。' | '｡' | '︒' => Self::Stop(Stop::Period),
            '、' | '､' | '﹑' | '︑' => Self::Stop(Stop::Enumeration),
            '；' | '﹔' | '︔' => Self::Stop(Stop::Semicolon),
            '：' | '﹕' | '︓' | '︰' => Self::Stop(Stop::Colon),
            '？' | '﹖' | '︖' => Self::Stop(Stop::Question),
            '！' | '﹗' | '︕' => Self::Stop(Stop::Exclamation),
            '「' | '『' | '“' | '‘' | '｢' | '﹁' | '﹃' => Self::OpenQuote,
            '」' | '』' | '”' | '’' | '｣' | '﹂' | '﹄' => Self::CloseQuote,
            '《' | '︽' => Self::OpenTitle,
            '》' | '︾' => Self::CloseTitle,
            _ => return None,
        })
    }

    pub fn opens(self) -> bool {
        matches!(self, Self::OpenQuote | Self::OpenTitle)
    }

    /// The glyph inside `depth` quotations; `depth` moves on past the mark.
    pub fn glyph(self, style: QuoteStyle, depth: &mut usize) -> char {
        let pairs = match style {
            QuoteStyle::Corner => [['「', '」'], ['『', '』']],
            QuoteStyle::Curly => [['“', '”'], ['‘', '’']],
        };
        match self {
            Self::Stop(stop) => stop.glyph(),
            Self::OpenTitle => '《',
            Self::CloseTitle => '》',
            Self::OpenQuote => {
                *depth += 1;
                pairs[(*depth - 1) % 2][0]
            }
            Self::CloseQuote => {
                *depth = depth.saturating_sub(1);
                pairs[*depth % 2][1]
            }
        }
    }
}

/// The marks around one character: those that open before it and those that follow it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Marks {
    pub open_quotes: u8,
    pub open_title: bool,
    pub close_title: bool,
    pub stop: Option<Stop>,
    pub close_quotes: u8,
    /// The stop follows the closing quotes (」，) instead of preceding them (。」).
    pub stop_outside: bool,
}

impl Marks {
    /// Records the next mark met while reading. Of several stops, the first counts.
    pub fn add(&mut self, mark: Mark) {
        match mark {
            Mark::Stop(stop) if self.stop.is_none() => {
                self.stop = Some(stop);
                self.stop_outside = self.close_quotes > 0;
            }
            Mark::Stop(_) => {}
            Mark::OpenQuote => self.open_quotes = self.open_quotes.saturating_add(1),
            Mark::CloseQuote => self.close_quotes = self.close_quotes.saturating_add(1),
            Mark::OpenTitle => self.open_title = true,
            Mark::CloseTitle => self.close_title = true,
        }
    }

    /// Whether `mark`, or for a stop any stop, is among them.
    pub(crate) fn has_kind_of(self, mark: Mark) -> bool {
        match mark {
            Mark::Stop(_) => self.stop.is_some(),
            Mark::OpenQuote => self.open_quotes > 0,
            Mark::CloseQuote => self.close_quotes > 0,
            Mark::OpenTitle => self.open_title,
            Mark::CloseTitle => self.close_title,
        }
    }

    /// The marks before the character, in writing order.
    pub fn before(self) -> impl Iterator<Item = Mark> {
        repeat_n(Mark::OpenQuote, self.open_quotes.into()).chain(self.open_title.then_some(Mark::OpenTitle))
    }

    /// The marks after the character, in writing order.
    pub fn after(self) -> impl Iterator<Item = Mark> {
        let stop = self.stop.map(Mark::Stop);
        (self.close_title.then_some(Mark::CloseTitle).into_iter())
            .chain(stop.filter(|_| !self.stop_outside))
            .chain(repeat_n(Mark::CloseQuote, self.close_quotes.into()))
            .chain(stop.filter(|_| self.stop_outside))
    }
}
