//! The int8 peak of one core, and the built-in network's speed on it with no reading or writing.

use std::time::Instant;

use judou::text::Text;

const PASSAGE: &str =
    "晉太元中武陵人捕魚為業緣溪行忘路之遠近忽逢桃花林夾岸數百步中無雜樹芳草鮮美落英繽紛漁人甚異之";

fn main() -> Result<(), judou::model::Error> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("no pool has started");
    let start = Instant::now();
    let model = judou::model::builtin()?;
    println!("opening the built-in model: {:.1} ms", 1e3 * start.elapsed().as_secs_f64());
    for (repeats, count) in [(1, 1), (1, 256), (3, 96), (250, 1)] {
        let text = Text::parse(&PASSAGE.repeat(repeats));
        let (texts, start, mut characters) = (vec![&text; count], Instant::now(), 0);
        while start.elapsed().as_secs() < 2 {
            characters += model.score(&texts)?.iter().map(Vec::len).sum::<usize>();
        }
        let speed = characters as f64 / start.elapsed().as_secs_f64();
        println!("{count} texts of {} characters a call: {speed:.0} characters/s on one core", text.len());
    }
    Ok(())
}
