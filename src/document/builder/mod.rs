//! Gathers characters, marks and notes into passages, whatever form they come from.

mod labels;
mod spaces;

use std::mem::take;
use std::ops::Range;
use std::sync::Arc;

use super::style::StyleClues;
use super::{Passage, PlacedMark, Record};
use crate::text::pieces::{self, CONTEXT};
use crate::text::{Cue, Gap, Mark, Marks, QuoteStyle, UNKNOWN};

/// Brackets nested deeper than this are not notes.
const MAX_NOTES: usize = 8;
/// The most marks that are remembered without a character to go with.
const MAX_WAITING: usize = u8::MAX as usize;
const SHORTEST_COMMENT: usize = 3;
/// A text that had a stop within this many characters is punctuated.
const PUNCTUATED: usize = 20;
/// A note to a heading this short is part of the heading.
const HEADING_NOTE: usize = 8;

/// What a unit of text is made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Han(char),
    StandIn,
    Number,
    /// A Latin word, or one letter of another alphabet.
    Word,
    Syllable,
}

/// One step of what a reader of the text sees.
pub enum Seen {
    Text(Range<usize>),
    /// The text goes on in the next line.
    LineEnd(Gap),
    End {
        is_heading: bool,
    },
}

/// A passage that is still being read.
#[derive(Default)]
struct Draft {
    passage: Passage,
    /// What closes it, for a note.
    closer: char,
    /// Opening marks and brackets that wait for their character.
    openers: Vec<PlacedMark>,
    wrapper: Option<Range<usize>>,
    after_space: bool,
    after_foreign: bool,
    in_straight_quotes: bool,
    in_title: bool,
    han: usize,
    words: usize,
    syllables: usize,
}

pub struct Builder {
    /// The main text, then the notes that are open.
    drafts: Vec<Draft>,
    done: Vec<Passage>,
    done_chars: usize,
    /// Whether long passages are cut into pieces.
    cuts: bool,
    /// What has been read since this was last drained.
    pub seen: Vec<Seen>,
    pub style: StyleClues,
    pub record: Option<Arc<Record>>,
    /// The main text is a heading, so only its notes are wanted.
    pub in_heading: bool,
    /// The characters of main text since the source last had a stop, if it has had one.
    since_stop: Option<usize>,
}

impl Builder {
    pub fn new(cuts: bool) -> Self {
        let (drafts, style) = (vec![Draft::default()], StyleClues::default());
        Self {
            drafts,
            done: Vec::new(),
            done_chars: 0,
            cuts,
            seen: Vec::new(),
            style,
            record: None,
            in_heading: false,
            since_stop: None,
        }
    }

    fn top(&mut self) -> &mut Draft {
        self.drafts.last_mut().expect("the main text is always open")
    }

    pub fn unit(&mut self, unit: Unit, mut span: Range<usize>) {
        if !self.in_note() {
            self.since_stop = self.since_stop.map(|count| count + 1);
        }
        let draft = self.top();
        let text = &mut draft.passage.text;
        let (index, c) = (text.len(), if let Unit::Han(c) = unit { c } else { UNKNOWN });
        let is_foreign = !matches!(unit, Unit::Han(_) | Unit::StandIn);
        let (after_space, after_foreign) = (take(&mut draft.after_space), draft.after_foreign);
        if let Some(gap) = text.gaps.last_mut() {
            if is_foreign && after_foreign {
                *gap = Gap::Settled;
            } else if after_space && !is_foreign && !after_foreign && *gap == Gap::Free {
                *gap = Gap::Hint(spaces::cue(text.chars[index - 1], c));
            }
        }
        draft.after_foreign = is_foreign;
        draft.han += usize::from(matches!(unit, Unit::Han(_)));
        draft.words += usize::from(unit == Unit::Word && (after_space || !after_foreign));
        draft.syllables += usize::from(unit == Unit::Syllable);

        let mut marks = Marks::default();
        for opener in draft.openers.drain(..) {
            marks.add(opener.mark);
            draft.passage.placed.push(PlacedMark { index, ..opener });
        }
        if let Some(wrapper) = draft.wrapper.take().filter(|wrapper| wrapper.end == span.start) {
            span.start = wrapper.start;
        }
        draft.passage.text.push(c, marks);
        draft.passage.spans.push(span);
        if index + 1 >= pieces::TOO_LONG && self.cuts {
            self.cut();
        }
    }

    pub fn mark(&mut self, mark: Mark, written: char, span: Range<usize>) {
        if matches!(mark, Mark::Stop(_)) && !self.in_note() {
            self.since_stop = Some(0);
        }
        let draft = self.top();
        draft.in_title = mark == Mark::OpenTitle || (draft.in_title && mark != Mark::CloseTitle);
        let passage = &mut draft.passage;
        let index = passage.text.len().saturating_sub(1);
        let placed = PlacedMark { index, mark, written, glyph: span.clone(), span };
        if mark.opens() {
            if draft.openers.len() < MAX_WAITING {
                draft.openers.push(placed);
            }
        } else if passage.text.is_empty() || !(matches!(mark, Mark::Stop(_)) || draft.openers.is_empty()) {
            // Neither an empty pair nor a mark before the first character marks a character.
            let opener = draft.openers.pop_if(|_| !matches!(mark, Mark::Stop(_)));
            if passage.loose.len() < MAX_WAITING {
                passage.loose.extend(opener.into_iter().chain([placed]));
            }
        } else {
            passage.text.marks[index].add(mark);
            // Of an endless row of marks, only the first few and the last are worth remembering.
            if passage.placed.iter().rev().nth(16).is_some_and(|earlier| earlier.index == index)
                && passage.placed.last().is_some_and(|last| !last.mark.opens())
            {
                passage.placed.pop();
            }
            passage.placed.push(placed);
        }
    }

    /// A `"`, which opens and closes in turn.
    pub fn straight_quote(&mut self, written: char, span: Range<usize>) {
        let draft = self.top();
        draft.in_straight_quotes = !draft.in_straight_quotes;
        let mark = if draft.in_straight_quotes { Mark::OpenQuote } else { Mark::CloseQuote };
        self.mark(mark, written, span);
    }

    pub fn in_title(&mut self) -> bool {
        self.top().in_title
    }

    /// Markup that belongs with the next character, if that follows at once.
    pub fn attach_to_next(&mut self, span: Range<usize>) {
        let wrapper = &mut self.top().wrapper;
        let start =
            wrapper.take().filter(|earlier| earlier.end == span.start).map_or(span.start, |w| w.start);
        *wrapper = Some(start..span.end);
    }

    /// Markup or an accent that belongs with the character or mark just before it.
    pub fn attach_to_last(&mut self, span: Range<usize>) {
        let passage = &mut self.top().passage;
        let lasts =
            passage.spans.last_mut().into_iter().chain(passage.placed.last_mut().map(|last| &mut last.span));
        lasts.filter(|last| last.end == span.start).for_each(|last| last.end = span.end);
    }

    pub fn space(&mut self) {
        self.top().after_space = true;
    }

    /// Says what the gap after the last character is, unless something surer has been said of it.
    pub fn gap(&mut self, gap: Gap) {
        let certainty = |gap: Gap| match gap {
            Gap::Free => 0,
            Gap::Hint(Cue::Note) => 1,
            Gap::Hint(_) => 2 + u8::from(gap.suggests_paragraph()),
            Gap::Pause => 4,
            Gap::Settled => 5,
        };
        if let Some(last) =
            self.top().passage.text.gaps.last_mut().filter(|last| certainty(**last) < certainty(gap))
        {
            *last = gap;
        }
    }

    /// Whether the innermost text has no character yet.
    pub fn is_at_start(&mut self) -> bool {
        self.top().passage.text.is_empty()
    }

    /// The end of an element of a JSON array. Inside a note, it falls anywhere.
    pub fn end_element(&mut self) {
        if !self.in_note() {
            self.gap(Gap::Pause);
        }
        let main = &mut self.drafts[0].passage;
        main.element_ends.push(main.text.len());
    }

    pub fn in_note(&self) -> bool {
        self.drafts.len() > 1
    }

    pub fn open_note(&mut self, closer: char) {
        if self.drafts.len() <= MAX_NOTES {
            self.drafts.push(Draft { closer, ..Draft::default() });
        }
    }

    pub fn awaits(&self, closer: char) -> bool {
        self.drafts[1..].iter().any(|draft| draft.closer == closer)
    }

    pub fn close_note(&mut self, closer: char) {
        if !self.awaits(closer) {
            self.top().passage.unbalanced = true;
            return;
        }
        while self.top().closer != closer {
            self.dissolve_note();
        }
        let note = self.drafts.pop().expect("the note was found above");
        self.top().after_space = false;
        // A small 臣 or a personal name stands anywhere, but a comment mostly follows a clause.
        if note.han >= SHORTEST_COMMENT {
            self.gap(Gap::Hint(Cue::Note));
        }
        self.finish(note, true);
    }

    /// Reads the innermost note, which never closed, as part of the text around it.
    fn dissolve_note(&mut self) {
        let note = self.drafts.pop().expect("a note is open");
        let outer = self.top();
        let (inner, shift) = (note.passage, outer.passage.text.len());
        outer.passage.text.chars.extend(inner.text.chars);
        outer.passage.text.marks.extend(inner.text.marks);
        outer.passage.text.gaps.extend(inner.text.gaps);
        outer.passage.spans.extend(inner.spans);
        outer
            .passage
            .placed
            .extend(inner.placed.into_iter().map(|p| PlacedMark { index: p.index + shift, ..p }));
        outer.passage.unbalanced = true;
        outer.openers = note.openers;
        outer.openers.iter_mut().for_each(|opener| opener.index += shift);
        outer.han += note.han;
        outer.words += note.words;
        outer.syllables += note.syllables;
    }

    /// Ends the innermost text and begins another in its place.
    pub fn part(&mut self) {
        let (closer, is_note) = (self.top().closer, self.in_note());
        let draft = std::mem::replace(self.top(), Draft { closer, ..Draft::default() });
        self.finish(draft, is_note);
    }

    /// Ends the paragraph.
    pub fn end(&mut self) {
        while self.in_note() {
            self.dissolve_note();
        }
        let main = take(self.top());
        self.finish(main, false);
        let is_heading = take(&mut self.in_heading);
        if !matches!(self.seen.last(), Some(Seen::End { .. })) {
            self.seen.push(Seen::End { is_heading });
        }
    }

    fn finish(&mut self, draft: Draft, is_note: bool) {
        let mut passage = draft.passage;
        let length = passage.text.len();
        let is_foreign = draft.han == 0
            || (draft.words >= 2 && draft.han < 2 * draft.words)
            || (draft.syllables >= 3 && draft.syllables * 5 > length);
        if is_foreign || (self.in_heading && (!is_note || length <= HEADING_NOTE)) {
            return;
        }
        spaces::resolve(&mut passage.text);
        if is_note {
            labels::settle_note(&mut passage.text, self.since_stop.is_some_and(|count| count < PUNCTUATED));
        } else {
            labels::settle_closing_title(&mut passage.text);
        }
        passage.loose.extend(draft.openers);
        passage.loose.iter_mut().for_each(|loose| loose.index = loose.index.min(length - 1));
        passage.is_note = is_note;
        passage.record = self.record.clone();
        passage.curly_quotes = self.style.choose(&passage.text.chars) == QuoteStyle::Curly;
        self.done_chars += length;
        self.done.push(passage);
    }

    /// Finishes the front of a long passage as a piece, and goes on with the rest.
    fn cut(&mut self) {
        while self.in_note() {
            self.dissolve_note();
        }
        let mut front = take(self.top());
        let length = front.passage.text.len();
        let at = pieces::first_cut(&front.passage.text, 0);
        let from = at - CONTEXT;

        let rest = self.top();
        let (whole, text) = (&front.passage, &mut rest.passage.text);
        text.chars = whole.text.chars[from..].to_vec();
        text.marks = whole.text.marks[from..].to_vec();
        text.gaps = whole.text.gaps[from..].to_vec();
        text.context = (CONTEXT, 0);
        rest.passage.spans = whole.spans[from..].to_vec();
        let kept = whole.placed.iter().filter(|placed| placed.index >= from);
        rest.passage.placed = kept.map(|p| PlacedMark { index: p.index - from, ..p.clone() }).collect();
        rest.han = text.chars.iter().filter(|&&c| c != UNKNOWN).count();
        rest.words = front.words * text.len() / length;
        rest.syllables = front.syllables * text.len() / length;
        (rest.in_straight_quotes, rest.in_title) = (front.in_straight_quotes, front.in_title);
        rest.after_foreign = front.after_foreign;

        let (piece, end) = (&mut front.passage, at + CONTEXT);
        piece.text.chars.truncate(end);
        piece.text.marks.truncate(end);
        piece.text.gaps.truncate(end);
        piece.text.context.1 = CONTEXT;
        piece.spans.truncate(end);
        self.finish(front, false);
    }

    /// The number of characters in finished passages.
    pub fn finished(&self) -> usize {
        self.done_chars
    }

    /// The first byte that the unfinished passages may put a mark at.
    pub fn open_from(&self) -> Option<usize> {
        let starts = self.drafts.iter().flat_map(|Draft { passage, openers, wrapper, .. }| {
            let first = passage.text.context.0;
            let marks = passage.placed_at(first).first().map(|placed| &placed.span);
            [passage.spans.get(first), marks, openers.first().map(|opener| &opener.span), wrapper.as_ref()]
        });
        starts.flatten().map(|span| span.start).min()
    }

    /// Hands over the finished passages that begin before byte `end`.
    pub fn take_before(&mut self, end: usize) -> Vec<Passage> {
        let (taken, kept): (Vec<_>, _) =
            take(&mut self.done).into_iter().partition(|passage| passage.extent().start < end);
        self.done = kept;
        self.done_chars = self.done.iter().map(|passage| passage.text.len()).sum();
        taken
    }
}
