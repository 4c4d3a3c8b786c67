//! Marks as the page holds them: a string for each gap, where gap `g` lies before character `g`.

use std::collections::BTreeMap;

use crate::document::Passage;
use crate::text::{Mark, Marks, QuoteStyle};

/// The gaps that hold marks.
pub type Gaps = BTreeMap<usize, String>;

/// The glyphs that are shown as the source has them. Narrow and vertical forms become the usual ones.
const SHOWN_AS_WRITTEN: &str = "「」『』“”‘’〈〉";

fn mark_of(glyph: char) -> Option<Mark> {
    match glyph {
        '〈' => Some(Mark::OpenTitle),
        '〉' => Some(Mark::CloseTitle),
        _ => Mark::from_char(glyph),
    }
}

/// The marks of a character that stands between two gaps.
pub fn between(before: &str, after: &str) -> Marks {
    let opening = before.chars().filter_map(mark_of).filter(|mark| mark.opens());
    let following = after.chars().filter_map(mark_of).filter(|mark| !mark.opens());
    let mut marks = Marks::default();
    opening.chain(following).for_each(|mark| marks.add(mark));
    marks
}

/// The glyph that the page shows for each of the passage's placed marks.
pub fn of_placed(passage: &Passage) -> Vec<char> {
    let mut depth = 0;
    let shown = passage.placed.iter().map(|placed| {
        let usual = placed.mark.glyph(passage.quote_style(), &mut depth);
        let is_shown =
            |&glyph: &char| SHOWN_AS_WRITTEN.contains(glyph) && mark_of(glyph) == Some(placed.mark);
        Some(placed.written).filter(is_shown).unwrap_or(usual)
    });
    shown.collect()
}

/// The marks that the source has.
pub fn given(passage: &Passage) -> Gaps {
    let mut gaps = Gaps::new();
    for (placed, glyph) in passage.placed.iter().zip(of_placed(passage)) {
        gaps.entry(placed.index + usize::from(!placed.mark.opens())).or_default().push(glyph);
    }
    gaps
}

/// `marks`, which begin at character `first`. Those of the `given` ones that `stay` keep their glyphs and order.
pub fn write(marks: &[Marks], stay: &[Marks], first: usize, style: QuoteStyle, given: &Gaps) -> Gaps {
    let (mut gaps, mut depth) = (Gaps::new(), 0);
    for (index, (marks, stay)) in (first..).zip(marks.iter().zip(stay)) {
        let stays = |&glyph: &char| mark_of(glyph).is_some_and(|mark| stay.has_kind_of(mark));
        let mut add = |gap: usize, side: &mut dyn Iterator<Item = Mark>| {
            let wanted: Vec<_> = side.map(|mark| (mark, mark.glyph(style, &mut depth))).collect();
            if !wanted.is_empty() {
                let given = given.get(&gap).into_iter().flat_map(|glyphs| glyphs.chars()).filter(stays);
                gaps.entry(gap).or_default().push_str(&merge(given, &wanted));
            }
        };
        add(index, &mut marks.before());
        add(index + 1, &mut marks.after());
    }
    gaps
}

/// The given glyphs that are still wanted, with the missing ones put in among them.
fn merge(given: impl Iterator<Item = char>, wanted: &[(Mark, char)]) -> String {
    let is_wanted = |&glyph: &char| wanted.iter().any(|&(mark, _)| mark_of(glyph) == Some(mark));
    let mut glyphs: Vec<(char, bool)> = given.filter(is_wanted).map(|glyph| (glyph, false)).collect();
    let mut next = 0;
    for &(mark, glyph) in wanted {
        let found = glyphs.iter().position(|&(own, is_taken)| !is_taken && mark_of(own) == Some(mark));
        let at = found.unwrap_or_else(|| {
            glyphs.insert(next, (glyph, false));
            next
        });
        glyphs[at].1 = true;
        next = next.max(at + 1);
    }
    glyphs.into_iter().map(|(glyph, _)| glyph).collect()
}
