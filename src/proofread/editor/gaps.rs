//! Marks as the page holds them: a string for each gap, where gap `g` lies before character `g`.

use crate::text::{Mark, Marks, QuoteStyle};

/// One string more than there are characters.
pub fn write(marks: &[Marks], style: QuoteStyle) -> Vec<String> {
    let (mut gaps, mut depth) = (vec![String::new(); marks.len() + 1], 0);
    for (index, marks) in marks.iter().enumerate() {
        gaps[index].extend(marks.before().map(|mark| mark.glyph(style, &mut depth)));
        gaps[index + 1].extend(marks.after().map(|mark| mark.glyph(style, &mut depth)));
    }
    gaps
}

/// The marks of the characters between `gaps`. Marks that face outwards at either end are dropped.
pub fn read(gaps: &[String]) -> Vec<Marks> {
    let between = |pair: &[String]| {
        let opening = pair[0].chars().filter_map(Mark::from_char).filter(|mark| mark.opens());
        let following = pair[1].chars().filter_map(Mark::from_char).filter(|mark| !mark.opens());
        let mut marks = Marks::default();
        opening.chain(following).for_each(|mark| marks.add(mark));
        marks
    };
    gaps.windows(2).map(between).collect()
}
