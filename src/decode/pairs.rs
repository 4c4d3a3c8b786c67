//! The likeliest balanced quotation and title marks, by Viterbi search over what is open.

use super::palette::Palette;
use super::stops::stays_inside;
use crate::model::{Closing, Scores, Thresholds};
use crate::text::{Gap, Mark, Marks, Text};

/// Marks less likely than this are not tried, which leaves most characters nothing to search.
const UNLIKELY: f32 = 0.004;
/// How deep quotations may nest, the user's own included.
const MAX_DEPTH: u8 = 2;
const STATES: usize = (MAX_DEPTH as usize + 1) * 2;

/// The new marks that are open between two characters.
#[derive(Clone, Copy, Default)]
struct Open {
    quotes: u8,
    title: bool,
}

impl Open {
    fn index(self) -> usize {
        usize::from(self.quotes) * 2 + usize::from(self.title)
    }

    fn from_index(index: usize) -> Self {
        Self { quotes: (index / 2) as u8, title: index % 2 == 1 }
    }

    /// What is open after a character that gains `new`, if that nests properly.
    fn after(self, new: Marks, room: u8) -> Option<Self> {
        let quotes = self.quotes + new.open_quotes;
        let in_title = self.title || new.open_title;
        let title = in_title && !new.close_title;
        let crosses = (self.title && (new.open_title || new.open_quotes > 0))
            || (new.close_title && !in_title)
            || (title && new.close_quotes > 0);
        (!crosses && quotes <= room).then_some(())?;
        Some(Self { quotes: quotes.checked_sub(new.close_quotes)?, title })
    }
}

/// The kinds of new mark that have a place at one character.
#[derive(Clone, Copy)]
struct Allowed {
    open_quote: bool,
    open_title: bool,
    close_title: bool,
    close_quote: bool,
}

impl Allowed {
    /// `in_title` says that a title of the user's is open before character `i`.
    fn at(text: &Text, i: usize, in_title: bool, palette: Palette) -> Self {
        let (quotes, titles) = (palette.has(Mark::OpenQuote), palette.has(Mark::OpenTitle));
        let own = text.marks[i];
        let before = (i == 0 || text.gaps[i - 1] != Gap::Settled) && !in_title;
        let after = text.gaps[i] != Gap::Settled;
        let is_titled = in_title || own.open_title;
        Self {
            open_quote: quotes && before && own.open_quotes == 0,
            open_title: titles && before && !is_titled,
            close_title: titles && after && !is_titled && !own.close_title,
            // Outside a title or at its end, but not after a stray 》.
            close_quote: quotes && after && own.close_quotes == 0 && is_titled == own.close_title,
        }
    }
}

/// The best way to reach a state: its log-odds, the state before, and the marks between.
type Arrival = (f32, u8, Marks);
const UNREACHED: f32 = f32::NEG_INFINITY;

/// Adds balanced pairs to `marks`, whose stops are already chosen.
pub fn insert(
    text: &Text,
    scores: &[Scores],
    thresholds: &Thresholds,
    palette: Palette,
    marks: &mut [Marks],
) {
    let mut best = [UNREACHED; STATES];
    best[0] = 0.0;
    let mut trail: Vec<(usize, [Arrival; STATES])> = Vec::new();
    let mut moves = Vec::new();
    let (mut own_depth, mut in_own_title) = (0u8, false);
    for i in 0..text.body().end {
        let own = text.marks[i];
        own_depth = own_depth.saturating_add(own.open_quotes);
        // A new quotation may hold a whole title of the user's. Any other new pair around one of
        // the user's marks would cross it or change its glyph.
        if own.open_quotes > 0 || (own.open_title && in_own_title) {
            best[1..].fill(UNREACHED);
        } else if own.open_title {
            best.iter_mut().skip(1).step_by(2).for_each(|in_title| *in_title = UNREACHED);
        }
        let allowed = Allowed::at(text, i, in_own_title, palette);
        in_own_title |= own.open_title;
        if i >= text.context.0 {
            list_moves(allowed, &scores[i], thresholds, &mut moves);
            if moves.len() > 1 {
                let arrivals = advance(&best, &moves, MAX_DEPTH.saturating_sub(own_depth));
                best = arrivals.map(|arrival| arrival.0);
                trail.push((i, arrivals));
            }
        }
        let ends_paragraph =
            text.gaps[i].suggests_paragraph() && marks[i].stop.is_some_and(|stop| stop.ends_sentence());
        if ends_paragraph || own.close_quotes > 0 || (own.close_title && !in_own_title) {
            best[1..].fill(UNREACHED);
        }
        if marks[i].stop.is_some() {
            // Titles seldom hold a stop, so one that does has probably missed its end.
            best.iter_mut().skip(1).step_by(2).for_each(|in_title| *in_title -= 4.0);
        }
        own_depth = own_depth.saturating_sub(own.close_quotes);
        in_own_title &= !own.close_title;
    }

    let mut state = 0;
    for (i, arrivals) in trail.into_iter().rev() {
        let (_, from, new) = arrivals[state];
        let marks = &mut marks[i];
        marks.open_quotes += new.open_quotes;
        marks.open_title |= new.open_title;
        marks.close_title |= new.close_title;
        if new.close_quotes > 0 {
            marks.close_quotes = new.close_quotes;
            marks.stop_outside = marks.stop.is_some_and(|stop| !stays_inside(stop, &scores[i]));
        }
        state = from.into();
    }
}

fn advance(best: &[f32; STATES], moves: &[(Marks, f32)], room: u8) -> [Arrival; STATES] {
    let mut arrivals = [(UNREACHED, 0, Marks::default()); STATES];
    for (from, &so_far) in best.iter().enumerate().filter(|(_, so_far)| **so_far > UNREACHED) {
        for &(new, log_odds) in moves {
            if let Some(to) = Open::from_index(from).after(new, room)
                && so_far + log_odds > arrivals[to.index()].0
            {
                arrivals[to.index()] = (so_far + log_odds, from as u8, new);
            }
        }
    }
    arrivals
}

/// Every combination of new marks worth trying at a character, with its log-odds against none.
fn list_moves(allowed: Allowed, scores: &Scores, thresholds: &Thresholds, moves: &mut Vec<(Marks, f32)>) {
    moves.clear();
    moves.push((Marks::default(), 0.0));
    let mut branch = |options: &[(Marks, f32)], none: f32, bonus: f32| {
        let before = moves.len();
        for &(option, probability) in options.iter().filter(|option| option.1 > UNLIKELY) {
            let log_odds = (probability / none.max(1e-6)).ln() + bonus;
            for index in 0..before {
                let (mut new, so_far) = moves[index];
                option.before().chain(option.after()).for_each(|mark| new.add(mark));
                moves.push((new, so_far + log_odds));
            }
        }
    };
    let none = Marks::default();
    let (quote, title) = (thresholds.quote_bonus, thresholds.title_bonus);
    if allowed.open_quote {
        branch(&[(Marks { open_quotes: 1, ..none }, scores.open_quote)], 1.0 - scores.open_quote, quote);
    }
    if allowed.open_title {
        branch(&[(Marks { open_title: true, ..none }, scores.open_title)], 1.0 - scores.open_title, title);
    }
    if allowed.close_title {
        branch(&[(Marks { close_title: true, ..none }, scores.close_title)], 1.0 - scores.close_title, title);
    }
    if allowed.close_quote {
        let single =
            scores.closing[Closing::AfterStop as usize] + scores.closing[Closing::BeforeStop as usize];
        let closings = [
            (Marks { close_quotes: 1, ..none }, single),
            (Marks { close_quotes: 2, ..none }, scores.closing[Closing::Double as usize]),
        ];
        branch(&closings, scores.closing[Closing::None as usize], quote);
    }
}
