//! Punctuates each line of standard input through the library: `punctuate_lines batch|each [MODEL]`.
//!
//! `eval/bench_forms.py` times both ways.

use std::io::{self, Write};

use anyhow::bail;
use judou::{Punctuator, model};

// The allocator of the `judou` program, so that the timings compare.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> anyhow::Result<()> {
    let mut args = std::env::args().skip(1);
    let in_one_call = match args.next().as_deref() {
        Some("batch") => true,
        Some("each") => false,
        _ => bail!("usage: punctuate_lines batch|each [MODEL] < FILE"),
    };
    let punctuator = Punctuator::new(model::load(args.next().as_deref().unwrap_or("builtin"))?);
    let lines: Vec<String> = io::stdin().lines().collect::<Result<_, _>>()?;
    let punctuated = if in_one_call {
        punctuator.punctuate_batch(&lines)?
    } else {
        lines.iter().map(|line| punctuator.punctuate(line)).collect::<Result<_, _>>()?
    };
    Ok(writeln!(io::stdout(), "{}", punctuated.join("\n"))?)
}
