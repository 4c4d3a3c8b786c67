//! Remedies for quotation and title marks. Counting finds the faults, and the model places the partners.

use super::finding::{Kind, Remedy, replace};
use super::partner::{Member, Search};
use super::probe::{self, Probe, View};
use crate::document::PlacedMark;
use crate::model::Effort;
use crate::proofread::pairing::{Paired, Partner, Shape, pair_up};
use crate::proofread::written::Written;
use crate::punctuator::{Error, Punctuator};
use crate::text::QuoteStyle;

/// The remedies for each passage of each edition, in one list.
pub fn remedies(punctuator: &Punctuator, editions: &[Vec<Written>]) -> Result<Vec<Vec<Remedy>>, Error> {
    let passages: Vec<&Written> = editions.iter().flatten().collect();
    let members: Vec<_> = editions.iter().flat_map(|passages| members(passages, punctuator)).collect();
    let searches: Vec<Vec<Search>> = (passages.iter().zip(&members))
        .map(|(written, members)| {
            (0..members.len()).filter_map(|at| Search::new(written, members, at)).collect()
        })
        .collect();
    let probes = searches.iter().enumerate().flat_map(|(text, searches)| {
        searches.iter().map(move |search| Probe { text, gaps: search.characters() })
    });
    let texts: Vec<_> = passages.iter().map(|written| &written.passage.text).collect();
    let mut scores =
        probe::ask(punctuator, &texts, &probes.collect::<Vec<_>>(), View::Bare, Effort::Usual)?.into_iter();

    let of_passage = |(members, searches): (&Vec<Member>, Vec<Search>)| {
        let mut remedies: Vec<Remedy> =
            (0..members.len()).filter_map(|at| of_paired(punctuator, members, at)).collect();
        let mut searches = searches.iter().zip(&mut scores).peekable();
        while let Some((search, scores)) = searches.next() {
            let turned = searches.peek().and_then(|(next, its)| search.turned(&scores, next, its));
            if turned.is_some() {
                searches.next();
            }
            remedies.push(turned.unwrap_or_else(|| search.remedy(punctuator, &scores)));
        }
        remedies
    };
    Ok(members.iter().zip(searches).map(of_passage).collect())
}

/// Pairs the marks of an edition. The main text is read as a whole, and each note by itself.
fn members<'a>(passages: &[Written<'a>], punctuator: &Punctuator) -> Vec<Vec<Member<'a>>> {
    let member = |&(gap, mark): &(usize, &'a PlacedMark)| {
        let is_checked = punctuator.allows(mark.mark) || punctuator.forbids(mark.mark);
        let shape = Shape::of(mark.written).filter(|_| is_checked)?;
        let wanted = punctuator.quotes().map_or(shape, |style| shape.in_style(style));
        Some(Member { gap, mark, shape, wanted, partner: Partner::None })
    };
    let mut members: Vec<Vec<Member>> =
        passages.iter().map(|written| written.marks.iter().filter_map(member).collect()).collect();
    let (notes, main): (Vec<usize>, _) = (0..passages.len()).partition(|&at| passages[at].passage.is_note);
    for group in notes.chunks(1).chain([&main[..]]) {
        let paired = group.iter().enumerate().flat_map(|(paragraph, &passage)| {
            members[passage].iter().map(move |m| Paired {
                glyph: m.mark.written,
                paragraph,
                leads: m.gap == 0,
            })
        });
        let (partners, mut start) = (pair_up(&paired.collect::<Vec<_>>()), 0);
        for &passage in group {
            let own = start..start + members[passage].len();
            for (member, &partner) in members[passage].iter_mut().zip(&partners[own.clone()]) {
                member.partner = match partner {
                    Partner::At(at) if own.contains(&at) => Partner::At(at - start),
                    Partner::At(_) => Partner::Carried,
                    Partner::Mismatched(at) => Partner::Mismatched(at - start),
                    other => other,
                };
            }
            start = own.end;
        }
    }
    match_shapes(&mut members);
    members
}

/// Gives both marks of a mismatched pair the shape of the one in the edition's usual style, or of the first.
fn match_shapes(members: &mut [Vec<Member>]) {
    let count = |style| members.iter().flatten().filter(|member| member.shape.style() == Some(style)).count();
    let counts = [QuoteStyle::Corner, QuoteStyle::Curly].map(count);
    let merit =
        |member: Member| member.shape.style().map(|style| counts[usize::from(style == QuoteStyle::Curly)]);
    for members in members {
        for opener in 0..members.len() {
            if let Partner::Mismatched(closer) = members[opener].partner
                && opener < closer
            {
                let model = if merit(members[closer]) > merit(members[opener]) { closer } else { opener };
                let wanted = members[model].wanted;
                (members[opener].wanted, members[closer].wanted) = (wanted, wanted);
            }
        }
    }
}

/// For a mark that has its partner, but has the wrong shape or is forbidden.
fn of_paired(punctuator: &Punctuator, members: &[Member], at: usize) -> Option<Remedy> {
    let Member { mark, shape, wanted, partner, .. } = members[at];
    let (kind, opens) = match partner {
        Partner::None => return None,
        _ if punctuator.forbids(mark.mark) => {
            return Some(Remedy::certain(Kind::Style, &[], vec![replace(mark, None)]));
        }
        Partner::At(other) => (Kind::Style, at < other),
        Partner::Mismatched(other) => (Kind::Mismatched, at < other),
        Partner::Carried if shape == Shape::Straight => return None,
        Partner::Carried => (Kind::Style, mark.mark.opens()),
    };
    (shape != wanted).then(|| Remedy::certain(kind, &[], vec![replace(mark, Some(wanted.glyph(opens)))]))
}
