//! The figures laid out as tables, for the terminal and the report alike.

use std::collections::BTreeMap;
use std::fmt;

use comfy_table::{CellAlignment, LineStyle, TableStyle};

use super::bootstrap::FEWEST_PASSAGES;
use super::metrics::{Class, Estimate, Figures, Group, Metrics, View};
use super::tally::Tally;

/// Rows of text, of which the first `labels` columns name the row and the rest are figures.
pub(super) struct Table {
    pub title: String,
    pub labels: usize,
    pub header: Vec<String>,
    /// A cell's second line, if any, is its interval.
    pub rows: Vec<Vec<String>>,
}

impl Table {
    fn new(title: &str, labels: usize, header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Self {
        let header = header.iter().map(|&name| name.into()).collect();
        Self { title: title.into(), labels, header, rows: rows.collect() }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut table = comfy_table::Table::new();
        table.load_style(TableStyle::new().header_separator(LineStyle::none().fill('-')));
        table.set_header(&self.header).add_rows(&self.rows);
        for (i, column) in table.column_iter_mut().enumerate() {
            column.set_padding((if i == 0 { 0 } else { 2 }, 0));
            if i >= self.labels {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        writeln!(f, "{}\n{}", self.title, table.trim_fmt())
    }
}

/// The headline scores of each system on each group, then their differences from the first system.
pub(super) fn headlines(metrics: &Metrics) -> Vec<Table> {
    let names = Tally::default().scores().map(|(name, _)| name);
    let pairs = || metrics.rows().flat_map(|group| group.systems.iter().map(move |system| (group, system)));
    let row = |group: &Group, system: &Figures, scores: &BTreeMap<&str, Estimate>, signed: bool| {
        let is_unused = |name| system.paired.iter().any(|class| class.name == name && class.support == 0);
        let cell = |name| if is_unused(name) { "-".into() } else { estimate(scores[name], signed) };
        let group = if system.difference.is_some() && !signed { "" } else { &group.name };
        [group.into(), system.name.clone()].into_iter().chain(names.map(cell)).collect::<Vec<String>>()
    };

    let header = [&["gold", "system"], &names[..]].concat();
    let scores = pairs().map(|(group, system)| {
        let error = system.expected_calibration_error.map_or("-".into(), |error| format!("{error:.3}"));
        [row(group, system, &system.scores, false), vec![count(system.malformed), error]].concat()
    });
    let mut tables = vec![Table::new("Scores", 2, &[&header[..], &["malformed", "ECE"]].concat(), scores)];
    if let [first, _, ..] = &metrics.overall.systems[..] {
        let rows = pairs().filter_map(|(group, s)| Some(row(group, s, s.difference.as_ref()?, true)));
        tables.push(Table::new(&format!("Differences from {}", first.name), 2, &header, rows));
    }
    tables
}

fn estimate(Estimate { value, interval }: Estimate, signed: bool) -> String {
    match (interval, signed) {
        (None, false) => format!("{value:.2}"),
        (None, true) => format!("{value:+.2}"),
        (Some([low, high]), false) => format!("{value:.2}\n±{:.2}", (high - low) / 2.0),
        (Some([low, high]), true) => {
            let star = if low > 0.0 || high < 0.0 { "*" } else { "" };
            format!("{star}{value:+.2}\n{low:+.1}..{high:+.1}")
        }
    }
}

/// What was scored and how, in a few sentences.
pub(super) fn method(metrics: &Metrics) -> Vec<String> {
    let Metrics { rules, bootstrap, overall, .. } = metrics;
    let end = if rules.count_end { "counts" } else { "is not scored" };
    let verse = if rules.verse { " ？ and ！ are read as 。" } else { "" };
    let (passages, characters) = (count(overall.passages), count(overall.characters));
    let mut lines = vec![format!(
        "Passages: {passages}. Characters: {characters}. The stop that ends a passage {end}.{verse}"
    )];
    if bootstrap.samples > 0 && overall.passages >= FEWEST_PASSAGES {
        let samples = count(bootstrap.samples);
        lines.push(format!(
            "± is half the width of the 95% interval, from {samples} bootstrap draws of passages."
        ));
        if overall.systems.len() > 1 {
            lines.push("Differences are paired; * marks those whose interval excludes zero.".into());
        }
    }
    lines
}

pub(super) fn classes<'a>(title: &str, classes: impl Iterator<Item = &'a Class>) -> Table {
    let row = |class: &Class| {
        let [precision, recall, f1] = [class.precision, class.recall, class.f1].map(|x| format!("{x:.2}"));
        vec![class.label(), precision, recall, f1, count(class.support)]
    };
    let rows = classes.filter(|class| class.support + class.predicted > 0).map(row);
    Table::new(title, 1, &["class", "precision", "recall", "F1", "support"], rows)
}

pub(super) fn every_class(system: &Figures) -> Table {
    classes("Classes", system.all_marks.classes.iter().chain(&system.paired))
}

pub(super) fn averages(system: &Figures) -> Table {
    let rows = system.views().into_iter().map(|(_, title, view)| {
        let figures = [view.accuracy, view.macro_f1, view.weighted_f1, view.micro_f1];
        [title.into()].into_iter().chain(figures.map(|figure| format!("{figure:.2}"))).collect()
    });
    Table::new("Averages", 1, &["classes", "accuracy", "macro F1", "weighted F1", "micro F1"], rows)
}

pub(super) fn confusion(view: &View) -> Table {
    let labels: Vec<_> = view.classes.iter().map(Class::short_label).collect();
    let header: Vec<_> = [""].into_iter().chain(labels.iter().map(String::as_str)).collect();
    let row = |(label, counts): (&String, &Vec<u64>)| {
        [label.clone()].into_iter().chain(counts.iter().map(count)).collect()
    };
    Table::new(
        "Confusion: gold down, predicted across",
        1,
        &header,
        labels.iter().zip(&view.confusion).map(row),
    )
}

pub(super) fn reliability(system: &Figures) -> Option<Table> {
    let title = format!("Calibration: expected error {:.3}", system.expected_calibration_error?);
    let rows = system.reliability.iter().map(|bin| {
        let range = format!("{:.1} to {:.1}", bin.from, bin.to);
        vec![range, count(bin.marks), format!("{:.3}", bin.confidence), format!("{:.3}", bin.right)]
    });
    Some(Table::new(&title, 1, &["confidence", "marks", "mean", "right"], rows))
}

/// A whole number with its thousands set apart.
pub(super) fn count(number: impl ToString) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// The readable form: the headline scores, then the details of each system on the whole text.
impl fmt::Display for Metrics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", method(self).join("\n"))?;
        let mut tables = headlines(self);
        for system in &self.overall.systems {
            let details = [every_class(system), averages(system), confusion(&system.all_marks)];
            for mut table in details.into_iter().chain(reliability(system)) {
                if self.overall.systems.len() > 1 {
                    table.title = format!("{} ({})", table.title, system.name);
                }
                tables.push(table);
            }
        }
        tables.iter().try_for_each(|table| write!(f, "\n{table}"))
    }
}
