//! Charts as self-contained SVG.

use html_escape::encode_text;

use super::confusion::percent;

/// Okabe and Ito's colours, which colour-blind readers tell apart.
const COLOURS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"];
const WIDTH: f64 = 640.0;
/// The edges of a line chart's plotting area.
const LEFT: f64 = 68.0;
const RIGHT: f64 = WIDTH - 24.0;
const TOP: f64 = 44.0;
const BOTTOM: f64 = 324.0;
/// A series with more points than this is drawn without dots.
const MOST_DOTS: usize = 40;
/// The size of a heat map's cells.
const CELL: (f64, f64) = (62.0, 42.0);
/// The size of a heat map over all classes.
const HEAT_MAP: (f64, f64) = (584.0, 440.0);

/// Draws named series of `(x, y)` on linear axes. Points that are not finite are left out.
pub fn line_chart(title: &str, x_title: &str, y_title: &str, series: &[(&str, Vec<(f64, f64)>)]) -> String {
    let finite = |&&(x, y): &&(f64, f64)| x.is_finite() && y.is_finite();
    let all = || series.iter().flat_map(|(_, points)| points).filter(finite);
    let x_axis = Axis::fit(all().map(|point| point.0), LEFT, RIGHT);
    let y_axis = Axis::fit(all().map(|point| point.1), BOTTOM, TOP);

    let mut body =
        axis_titles((x_title, (LEFT + RIGHT) / 2.0, BOTTOM + 40.0), (y_title, (TOP + BOTTOM) / 2.0));
    for (x, label) in x_axis.ticks() {
        body += &format!(r##"<path d="M{x:.1} {TOP}V{BOTTOM}" stroke="#e6e6e6"/>"##);
        body += &text(x, BOTTOM + 18.0, "", &label);
    }
    for (y, label) in y_axis.ticks() {
        body += &format!(r##"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="#e6e6e6"/>"##);
        body += &text(LEFT - 8.0, y + 4.0, r#"text-anchor="end""#, &label);
    }
    let mut legend = BOTTOM + 46.0;
    for ((name, points), colour) in series.iter().zip(COLOURS.iter().cycle()) {
        let placed: Vec<_> =
            points.iter().filter(finite).map(|&(x, y)| (x_axis.place(x), y_axis.place(y))).collect();
        let path: String = placed.iter().map(|(x, y)| format!("{x:.1},{y:.1} ")).collect();
        body += &format!(r#"<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>"#);
        for (x, y) in placed.iter().filter(|_| placed.len() <= MOST_DOTS) {
            body += &format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3" fill="{colour}"/>"#);
        }
        legend += 18.0;
        body += &format!(r#"<path d="M{LEFT} {legend}h22" stroke="{colour}" stroke-width="3"/>"#);
        body += &text(LEFT + 30.0, legend + 4.0, r#"text-anchor="start""#, name);
    }
    picture(title, WIDTH, legend + 16.0, &body)
}

/// Draws a confusion matrix, gold down and predicted across, shaded by each cell's share of its row.
pub(super) fn heat_map(title: &str, labels: &[String], rows: &[Vec<u64>]) -> String {
    let (left, top) = (72.0, 88.0);
    let (width, height) = (CELL.0 * labels.len() as f64, CELL.1 * labels.len() as f64);
    let mut body = axis_titles(("predicted", left + width / 2.0, 54.0), ("gold", top + height / 2.0));
    for (i, (label, row)) in labels.iter().zip(rows).enumerate() {
        let y = top + CELL.1 * i as f64;
        // A lone mark is mostly white space.
        let style = if label.is_ascii() { "" } else { r#"font-size="22" font-weight="700""# };
        body += &text(left + CELL.0 * (i as f64 + 0.5), top - 10.0, style, label);
        body += &text(left - 22.0, y + 25.0, style, label);
        for (j, &count) in row.iter().enumerate() {
            let (x, share) = (left + CELL.0 * j as f64, percent(count, row.iter().sum()));
            let colour = if i == j { "#0b5c8f" } else { "#b5391f" };
            // The square root keeps small confusions visible.
            let shade = (share / 100.0).sqrt();
            let cell = format!(r#"x="{x}" y="{y}" width="{}" height="{}""#, CELL.0 - 2.0, CELL.1 - 2.0);
            body += &format!(r##"<rect {cell} fill="#f6f6f6"/>"##);
            if count > 0 {
                body += &format!(r#"<rect {cell} fill="{colour}" fill-opacity="{shade:.2}"/>"#);
                let (x, ink) = (x + CELL.0 / 2.0 - 1.0, if shade > 0.68 { r##"fill="#fff""## } else { "" });
                body += &text(x, y + 18.0, ink, &count.to_string());
                body += &text(x, y + 32.0, &format!(r#"{ink} font-size="10""#), &format!("{share:.1}%"));
            }
        }
    }
    picture(title, left + width + 16.0, top + height + 16.0, &body)
}

/// Puts heat maps one under another in a single picture.
pub(super) fn stack(heat_maps: &[String]) -> String {
    let place = |(i, map)| format!("<g transform=\"translate(0 {})\">{map}</g>", HEAT_MAP.1 * i as f64);
    let body: String = heat_maps.iter().enumerate().map(place).collect();
    picture("", HEAT_MAP.0, HEAT_MAP.1 * heat_maps.len() as f64, &body)
}

/// A linear scale whose ends are round numbers.
struct Axis {
    step: f64,
    /// The ends, in steps.
    low: f64,
    high: f64,
    /// The ends, in pixels.
    from: f64,
    to: f64,
}

impl Axis {
    fn fit(values: impl Iterator<Item = f64>, from: f64, to: f64) -> Self {
        let ends = values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = ends.unwrap_or((0.0, 1.0));
        let (low, high) = if high - low > 1e-9 * high.abs() { (low, high) } else { (low - 1.0, high + 1.0) };
        let rough = (high - low) / 7.0;
        let power = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|&step| step >= rough);
        let step = step.unwrap_or(10.0 * power);
        Self { step, low: (low / step).floor(), high: (high / step).ceil(), from, to }
    }

    fn place(&self, value: f64) -> f64 {
        self.from + (value / self.step - self.low) / (self.high - self.low) * (self.to - self.from)
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let (unit, suffix) =
            [(1e6, "M"), (1e3, "k")].into_iter().find(|u| self.step >= u.0).unwrap_or((1.0, ""));
        let decimals = (-self.step.log10() - 1e-9).ceil().max(0.0) as usize;
        (self.low as i64..=self.high as i64).map(move |steps| {
            let value = steps as f64 * self.step;
            let suffix = if steps == 0 { "" } else { suffix };
            (self.place(value), format!("{:.decimals$}{suffix}", value / unit))
        })
    }
}

fn axis_titles((x_title, x, baseline): (&str, f64, f64), (y_title, y): (&str, f64)) -> String {
    text(x, baseline, r##"fill="#666""##, x_title)
        + &text(-y, 20.0, r##"fill="#666" transform="rotate(-90)""##, y_title)
}

fn text(x: f64, y: f64, attributes: &str, content: &str) -> String {
    // XML has no way to write most control characters.
    let content = content.replace(char::is_control, " ");
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {attributes}>{}</text>\n", encode_text(&content))
}

fn picture(title: &str, width: f64, height: f64, body: &str) -> String {
    let title = text(width / 2.0, 26.0, r#"font-size="15" font-weight="600""#, title);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" \
         height=\"{height}\" role=\"img\" font-family=\"system-ui, sans-serif\" font-size=\"12\" \
         text-anchor=\"middle\" fill=\"#222\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{title}{body}</svg>\n"
    )
}

#[cfg(test)]
mod tests {
    use super::line_chart;

    fn texts(svg: &str) -> Vec<&str> {
        svg.split("<text ").skip(1).map(|rest| rest.split(['>', '<']).nth(1).unwrap()).collect()
    }

    #[test]
    fn a_chart_has_round_ticks_titles_and_a_legend() {
        let svg = line_chart("Loss", "step", "nats", &[("a<b", vec![(0.0, 0.92), (2900.0, 0.41)])]);
        let expected = "Loss step nats 0 500 1000 1500 2000 2500 3000 0.4 0.5 0.6 0.7 0.8 0.9 1.0 a&lt;b";
        assert_eq!(texts(&svg).join(" "), expected);
    }

    #[test]
    fn a_chart_survives_empty_flat_and_broken_series() {
        let broken = vec![(0.0, f64::NAN), (1.0, 2.0), (f64::INFINITY, 1.0)];
        for points in [vec![], vec![(0.0, 0.0)], vec![(1.0, 5.0), (2.0, 5.0)], broken] {
            let svg = line_chart("", "", "", &[("", points)]);
            assert!(texts(&svg).len() > 8 && !svg.contains("NaN") && !svg.contains("inf"), "{svg}");
        }
    }
}
