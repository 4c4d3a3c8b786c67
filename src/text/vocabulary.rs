//! Characters to row numbers, with the fold built in.

use rustc_hash::FxHashMap;

use super::Fold;

/// Maps every glyph that a model knows, variants included, to the id of its folded form.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    ids: FxHashMap<char, u16>,
    len: usize,
}

impl Default for Vocabulary {
    fn default() -> Self {
        Self { ids: FxHashMap::default(), len: Self::FIRST_CHARACTER }
    }
}

impl Vocabulary {
    /// The id of the place beyond either end of a text.
    pub const EDGE: u16 = 0;
    /// The id of every character that the model has not seen.
    pub const UNSEEN: u16 = 1;
    const FIRST_CHARACTER: usize = 2;

    /// Adds the new characters of `folded` that occur `min_count` times, commonest first.
    pub fn extend(&mut self, folded: &[char], min_count: u32) {
        let mut counts = vec![0u32; char::MAX as usize + 1];
        for &c in folded {
            counts[c as usize] += 1;
        }
        let is_new = |c: &char| counts[*c as usize] >= min_count.max(1) && !self.ids.contains_key(c);
        let mut new: Vec<char> = ('\0'..=char::MAX).filter(is_new).collect();
        new.sort_by_key(|&c| std::cmp::Reverse(counts[c as usize]));
        for c in new.into_iter().take(usize::from(u16::MAX) - self.len) {
            self.ids.insert(c, self.len as u16);
            self.len += 1;
        }
        for (variant, usual) in Fold::standard().pairs() {
            if let Some(&id) = self.ids.get(&usual) {
                self.ids.entry(variant).or_insert(id);
            }
        }
    }

    pub fn id(&self, c: char) -> u16 {
        *self.ids.get(&c).unwrap_or(&Self::UNSEEN)
    }

    /// The number of ids.
    pub fn size(&self) -> usize {
        self.len
    }

    /// The number of glyphs that share the id of another.
    pub fn variants(&self) -> usize {
        (self.ids.len() + Self::FIRST_CHARACTER).saturating_sub(self.len)
    }

    /// Code point and id of each glyph, in turn, as checkpoints store them.
    pub fn to_table(&self) -> Vec<u32> {
        let mut rows: Vec<_> = self.ids.iter().map(|(&c, &id)| [c.into(), id.into()]).collect();
        rows.sort_unstable();
        rows.into_flattened()
    }

    pub fn from_table(table: &[u32]) -> Option<Self> {
        let mut ids = FxHashMap::with_capacity_and_hasher(table.len() / 2, Default::default());
        for &[c, id] in table.as_chunks().0 {
            ids.insert(char::from_u32(c)?, u16::try_from(id).ok()?);
        }
        let len = ids.values().max().map_or(0, |&id| usize::from(id) + 1);
        Some(Self { ids, len: len.max(Self::FIRST_CHARACTER) })
    }
}
