//! The files of `eval --report`.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use minijinja::{Environment, Value, context};

use super::error::Error;
use super::evaluation::Evaluation;
use super::metrics::{Class, Figures, View};
use super::mistakes::{Kind, Mistake};
use super::svg;
use super::tables::{self, Table};
use crate::output::{AtomicFile, inert};

/// How many of a system's mistakes the page shows in each list.
const SHOWN: usize = 25;

impl Evaluation<'_> {
    /// Writes `report.html`, `metrics.json`, `classes.csv`, `confusion.csv`, `confusion.svg` and `errors.csv`.
    pub fn write_report(&self, folder: &Path) -> Result<(), Error> {
        let write = |name: &str, content: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
            let path = folder.join(name);
            let attempt = || {
                let mut file = BufWriter::new(AtomicFile::create(&path)?);
                content(&mut file)?;
                file.into_inner()?.commit()
            };
            attempt().map_err(|cause| Error::Write { path: path.clone(), cause })
        };
        let heat_maps = self.metrics.overall.systems.iter().map(|s| heat_map(&s.name, &s.all_marks));
        let heat_maps = svg::stack(&heat_maps.collect::<Vec<_>>());
        write("report.html", &|file| file.write_all(self.page().as_bytes()))?;
        write("metrics.json", &|file| file.write_all(self.metrics.to_json().as_bytes()))?;
        write("confusion.svg", &|file| file.write_all(heat_maps.as_bytes()))?;
        write("classes.csv", &|file| self.write_classes(file))?;
        write("confusion.csv", &|file| self.write_confusion(file))?;
        write("errors.csv", &|file| self.write_errors(file))
    }

    /// Each system on each group, with the two cells that name them.
    fn each_figures(&self) -> impl Iterator<Item = ([&str; 2], &Figures)> {
        let groups = self.metrics.rows();
        groups.flat_map(|group| group.systems.iter().map(|system| ([&*group.name, &*system.name], system)))
    }

    fn write_classes(&self, file: &mut dyn Write) -> io::Result<()> {
        let mut sheet = Sheet::new(file, "group,system,view,class,precision,recall,f1,support,predicted")?;
        for ([group, name], system) in self.each_figures() {
            let views = system.views().map(|(view, _, figures)| (view, &figures.classes[..]));
            for (view, classes) in views.into_iter().chain([("paired", &system.paired[..])]) {
                for class in classes {
                    let [p, r, f1] = [class.precision, class.recall, class.f1].map(|x| format!("{x:.4}"));
                    let [support, predicted] = [class.support, class.predicted].map(|n| n.to_string());
                    sheet.row(&[group, name, view, class.name, &p, &r, &f1, &support, &predicted])?;
                }
            }
        }
        sheet.0.flush()
    }

    fn write_confusion(&self, file: &mut dyn Write) -> io::Result<()> {
        let mut sheet = Sheet::new(file, "group,system,view,gold,predicted,count")?;
        for ([group, name], system) in self.each_figures() {
            for (view, _, View { classes, confusion, .. }) in system.views() {
                for (gold, counts) in classes.iter().zip(confusion) {
                    for (predicted, count) in classes.iter().zip(counts) {
                        sheet.row(&[group, name, view, gold.name, predicted.name, &count.to_string()])?;
                    }
                }
            }
        }
        sheet.0.flush()
    }

    fn write_errors(&self, file: &mut dyn Write) -> io::Result<()> {
        let header = "system,file,line,position,kind,before,gold,predicted,after,gold_probability";
        let mut sheet = Sheet::new(file, header)?;
        for (number, system) in self.systems.iter().enumerate() {
            for m in self.mistakes(number) {
                let [line, position] = [m.line, m.position].map(|n| n.to_string());
                let place = [&system.name, m.file, &line, &position, m.kind.name()];
                let reading = [&*m.before, &m.gold, &m.predicted, &m.after, &probability(&m)];
                sheet.row(&[place, reading].concat())?;
            }
        }
        sheet.0.flush()
    }

    fn page(&self) -> String {
        let systems = self.metrics.overall.systems.iter().enumerate();
        let content = context! {
            method => tables::method(&self.metrics),
            headlines => tables::headlines(&self.metrics).into_iter().map(Value::from).collect::<Value>(),
            systems => systems.map(|(number, system)| self.section(number, system)).collect::<Value>(),
        };
        // The name's ending turns on HTML escaping.
        let page = Environment::new().render_named_str(
            "report.html",
            concat!(include_str!("../head.html"), include_str!("report.html")),
            content,
        );
        page.expect("the template is sound")
    }

    fn section(&self, number: usize, system: &Figures) -> Value {
        let list = |title: String, skipped, shown| {
            let mistakes = self.mistakes(number).skip(skipped).take(shown);
            context! { title, mistakes => mistakes.map(Value::from).collect::<Value>() }
        };
        let changed = format!("Changed characters: {}", tables::count(system.changes));
        let coarse = system.views().into_iter().skip(1).map(|(_, title, view)| {
            context! { classes => tables::classes(title, view.classes.iter()), heat_map => heat_map(title, view) }
        });
        let measured = system.reliability.iter().map(|bin| (bin.confidence, bin.right)).collect();
        let series = [("inserted marks", measured), ("perfect calibration", vec![(0.0, 0.0), (1.0, 1.0)])];
        context! {
            name => system.name.as_str(),
            classes => tables::every_class(system),
            heat_map => heat_map("Confusion", &system.all_marks),
            lists => vec![
                list(changed, 0, system.changes.min(SHOWN)),
                list("Worst errors".into(), system.changes, SHOWN),
            ],
            reliability => tables::reliability(system),
            reliability_chart => svg::line_chart("Reliability", "confidence", "share right", &series),
            averages => tables::averages(system),
            coarse => coarse.collect::<Value>(),
        }
    }
}

fn heat_map(title: &str, view: &View) -> String {
    let labels: Vec<_> = view.classes.iter().map(Class::short_label).collect();
    svg::heat_map(title, &labels, &view.confusion)
}

fn probability(mistake: &Mistake) -> String {
    mistake.gold_probability.map(|p| format!("{p:.5}")).unwrap_or_default()
}

impl From<Table> for Value {
    fn from(Table { title, labels, header, rows }: Table) -> Self {
        context! { title, labels, header, rows }
    }
}

impl From<Mistake<'_>> for Value {
    fn from(mistake: Mistake) -> Self {
        let probability = probability(&mistake);
        let Mistake { file, line, kind, before, gold, predicted, after, .. } = mistake;
        context! { file, line, kind => Kind::name(kind), before, gold, predicted, after, probability }
    }
}

/// A CSV file that spreadsheets open as UTF-8, and in which they find no formula.
struct Sheet<'a>(csv::Writer<&'a mut dyn Write>);

impl<'a> Sheet<'a> {
    fn new(file: &'a mut dyn Write, header: &str) -> io::Result<Self> {
        writeln!(file, "\u{feff}{header}")?;
        Ok(Self(csv::Writer::from_writer(file)))
    }

    fn row(&mut self, cells: &[&str]) -> io::Result<()> {
        Ok(self.0.write_record(cells.iter().map(|cell| inert(cell).into_owned()))?)
    }
}
