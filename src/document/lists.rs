//! Words set apart by spaces that make no sentence: a prescription, a roll of names, a spell.

use super::glyphs::{asks_respect, is_numeral, is_particle, is_respected};

const LONGEST_NAME: usize = 6;
const LONGEST_DOSE: usize = 10;
const MEASURES: &str = "兩两両錢钱分斤觔升合斗枚個箇个片粒顆颗銖铢疋匹";
/// Characters that stand for the sounds of Sanskrit.
const SOUNDS: &str = "阿唵那娜南謨無婆伽迦跋帝諦鉢缽喇囉羅波弭蜜密多哆曳伊利唎哩底室輸盧嚧馱陀毘毗舍耶莎娑薩訶摩麼尼吽呢吒提悉怛他咤夜嚩曩地隸嚕";

/// Whether `chars`, which spaces part into `runs` of these lengths, are names with or without amounts.
pub fn is_list(mut chars: &[char], runs: &[usize]) -> bool {
    let total = chars.len();
    let particles = chars.iter().filter(|&&c| is_particle(c)).count();
    let words: Vec<_> = runs.iter().filter_map(|&run| chars.split_off(..run)).collect();
    let count = |is_so: fn(&[char]) -> bool| words.iter().filter(|word| is_so(word)).count();
    let is_reverent = |pair: &[&[char]]| matches!(pair, [[.., last], [first, ..]] if asks_respect(*last) && is_respected(*first));
    // Names are shorter and less even than lines of verse.
    let are_names = count(|word| word.len() > LONGEST_NAME) == 0
        && count(|word| word.len() <= 2) * 4 >= words.len()
        && (words.len() * 3..=words.len() * 7).contains(&(total * 2));
    let are_doses = count(|word| word.len() > LONGEST_DOSE) == 0 && count(is_dose) * 2 > words.len();
    (are_names || are_doses) && particles * 16 <= total && !words.windows(2).any(is_reverent)
}

fn is_dose(word: &[char]) -> bool {
    let word = word.strip_suffix(&['半']).unwrap_or(word);
    matches!(word, [_, .., number, measure] if (is_numeral(*number) || "半等".contains(*number)) && MEASURES.contains(*measure))
}

pub fn is_spell(chars: &[char]) -> bool {
    chars.iter().filter(|&&c| SOUNDS.contains(c)).count() * 3 > chars.len() * 2
}
