//! Line charts.

use judou::eval::svg::line_chart;
use quick_xml::events::Event;

/// The texts of a picture, which must be well-formed XML.
pub fn texts(svg: &str) -> Vec<String> {
    let mut reader = quick_xml::Reader::from_str(svg);
    while reader.read_event().unwrap() != Event::Eof {}
    let contents = svg.split("<text ").skip(1).map(|rest| rest.split(['>', '<']).nth(1).unwrap());
    contents.map(|content| html_escape::decode_html_entities(content).into()).collect()
}

#[test]
fn a_chart_has_round_ticks_titles_and_a_legend() {
    let svg = line_chart("Loss", "step", "nats", &[("a<b", vec![(0.0, 0.92), (2900.0, 0.41)])]);
    let expected = "Loss step nats 0 500 1000 1500 2000 2500 3000 0.4 0.5 0.6 0.7 0.8 0.9 1.0 a<b";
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
