//! Which quotation and title marks belong together, by counting alone.

use crate::text::{Mark, QuoteStyle};

/// An opener this far down among the open ones is not looked for, which keeps the time linear.
const DEEPEST: usize = 16;

/// The shape of an opening mark and its closing one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Corner,
    InnerCorner,
    Curly,
    InnerCurly,
    /// `"`, which both opens and closes.
    Straight,
    Title,
    InnerTitle,
}

impl Shape {
    const COUNT: usize = 7;

    pub fn of(glyph: char) -> Option<Self> {
        Some(match glyph {
            '「' | '」' | '｢' | '｣' | '﹁' | '﹂' => Self::Corner,
            '『' | '』' | '﹃' | '﹄' => Self::InnerCorner,
            '“' | '”' => Self::Curly,
            '‘' | '’' => Self::InnerCurly,
            '"' | '＂' => Self::Straight,
            '《' | '》' | '︽' | '︾' => Self::Title,
            '〈' | '〉' => Self::InnerTitle,
            _ => return None,
        })
    }

    pub fn glyph(self, opens: bool) -> char {
        let pairs =
            [['」', '「'], ['』', '『'], ['”', '“'], ['’', '‘'], ['"', '"'], ['》', '《'], ['〉', '〈']];
        pairs[self as usize][usize::from(opens)]
    }

    pub fn is_title(self) -> bool {
        matches!(self, Self::Title | Self::InnerTitle)
    }

    pub fn style(self) -> Option<QuoteStyle> {
        match self {
            Self::Corner | Self::InnerCorner => Some(QuoteStyle::Corner),
            Self::Curly | Self::InnerCurly => Some(QuoteStyle::Curly),
            _ => None,
        }
    }

    /// The quotation mark of the same level in `style`. A title mark stays as it is.
    pub fn in_style(self, style: QuoteStyle) -> Self {
        let is_inner = matches!(self, Self::InnerCorner | Self::InnerCurly);
        match (style, is_inner) {
            _ if self.is_title() => self,
            (QuoteStyle::Corner, false) => Self::Corner,
            (QuoteStyle::Corner, true) => Self::InnerCorner,
            (QuoteStyle::Curly, false) => Self::Curly,
            (QuoteStyle::Curly, true) => Self::InnerCurly,
        }
    }
}

/// A quotation or title mark, as written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Paired {
    pub glyph: char,
    /// The number of its paragraph. Neighbouring paragraphs have neighbouring numbers.
    pub paragraph: usize,
    /// No character comes before it in its paragraph.
    pub leads: bool,
}

impl Paired {
    pub fn shape(self) -> Shape {
        Shape::of(self.glyph).unwrap_or(Shape::Straight)
    }

    /// A straight mark does not show its direction.
    fn opens(self) -> Option<bool> {
        match self.glyph {
            '〈' | '〉' => Some(self.glyph == '〈'),
            glyph => Mark::from_char(glyph).map(Mark::opens),
        }
    }
}

/// What a mark pairs with, by its place in the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Partner {
    At(usize),
    /// The two pair, but differ in shape: 「…”.
    Mismatched(usize),
    /// The quotation goes on in the next paragraph, which opens it again.
    Carried,
    None,
}

/// The partner of each of `marks`, which are in reading order.
pub(crate) fn pair_up(marks: &[Paired]) -> Vec<Partner> {
    let mut partners = vec![Partner::None; marks.len()];
    let mut start = 0;
    for paragraph in marks.chunk_by(|a, b| a.paragraph == b.paragraph) {
        for (opener, closer) in pairs_within(paragraph) {
            let is_alike = paragraph[opener].shape() == paragraph[closer].shape();
            let partner = if is_alike { Partner::At } else { Partner::Mismatched };
            (partners[start + opener], partners[start + closer]) =
                (partner(start + closer), partner(start + opener));
        }
        start += paragraph.len();
    }
    pair_across(marks, &mut partners);
    partners
}

fn pairs_within(marks: &[Paired]) -> Vec<(usize, usize)> {
    // Two marks of unlike shape pair only if neither can have a partner of its own shape.
    let (mut spare_openers, mut spare_closers) = ([0usize; Shape::COUNT], [0usize; Shape::COUNT]);
    for mark in marks {
        let shape = mark.shape() as usize;
        match mark.opens() {
            Some(false) if spare_openers[shape] > 0 => spare_openers[shape] -= 1,
            Some(false) => spare_closers[shape] += 1,
            Some(true) => spare_openers[shape] += 1,
            None => (spare_openers[shape], spare_closers[shape]) = (usize::MAX, usize::MAX),
        }
    }
    let (mut pairs, mut open) = (Vec::new(), Vec::<usize>::new());
    for (at, mark) in marks.iter().enumerate() {
        let shape = mark.shape();
        let own = open.iter().rev().take(DEEPEST).position(|&opener| marks[opener].shape() == shape);
        let unlike = open.last().map(|&opener| marks[opener].shape()).filter(|&last| {
            let are_spare = spare_openers[last as usize] > 0 && spare_closers[shape as usize] > 0;
            are_spare && last != shape && last.is_title() == shape.is_title()
        });
        let depth = match (mark.opens(), unlike) {
            (Some(true), _) => None,
            (_, Some(last)) => {
                spare_openers[last as usize] -= 1;
                spare_closers[shape as usize] -= 1;
                Some(0)
            }
            _ => own,
        };
        match depth {
            Some(depth) => {
                open.truncate(open.len() - depth);
                pairs.extend(open.pop().map(|opener| (opener, at)));
            }
            None if mark.opens() != Some(false) => open.push(at),
            None => spare_closers[shape as usize] = spare_closers[shape as usize].saturating_sub(1),
        }
    }
    pairs
}

/// A long quotation may be closed in a later paragraph, whether or not each one opens it again.
fn pair_across(marks: &[Paired], partners: &mut [Partner]) {
    let mut open: [Option<usize>; Shape::COUNT] = Default::default();
    let mut reopened = Vec::new();
    for (at, mark) in marks.iter().enumerate().filter(|(_, mark)| !mark.shape().is_title()) {
        let (waiting, is_alone) = (&mut open[mark.shape() as usize], partners[at] == Partner::None);
        let earlier = waiting.filter(|&opener| marks[opener].paragraph < mark.paragraph);
        let opens = mark.opens().unwrap_or(mark.leads || !is_alone || earlier.is_none());
        match earlier {
            Some(opener) if opens => {
                if mark.leads && marks[opener].paragraph + 1 == mark.paragraph {
                    reopened.push((opener, at));
                }
                *waiting = None;
            }
            Some(opener) if is_alone => {
                (partners[opener], partners[at]) = (Partner::At(at), Partner::At(opener));
                *waiting = None;
            }
            _ => {}
        }
        if opens && is_alone {
            *waiting = Some(at);
        }
    }
    for (opener, again) in reopened.into_iter().rev() {
        if partners[again] != Partner::None {
            partners[opener] = Partner::Carried;
        }
    }
}
