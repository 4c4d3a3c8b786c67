//! The command line.

mod check;
mod eval;
mod info;
mod model_args;
mod read_args;
mod serve;
mod tag;
mod train;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// The exit status of a command that could not do its job, as clap's is for bad arguments.
const TROUBLE: u8 = 2;

/// Restores the punctuation of Classical Chinese verse and prose
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Examples:
  judou tag --text 床前明月光疑是地上霜舉頭望明月低頭思故鄉
  judou tag books/ --out punctuated/
  judou check edition.txt
  judou train my-books/ --from builtin --out runs/mine --minutes 5"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How many cores to use [default: all]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

#[derive(Subcommand)]
enum Command {
    /// Punctuate text, files or folders
    Tag(tag::Args),
    /// List the marks in a punctuated text that look wrong or missing
    Check(check::Args),
    /// Train or fine-tune a model on punctuated text
    Train(train::Args),
    /// Score models, or another tool's output, against punctuated text
    Eval(eval::Args),
    /// Start the proofreading page and the JSON API
    Serve(serve::Args),
    /// Describe a model: architecture, marks, training data, scores
    Info(info::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

pub fn run() -> ExitCode {
    match dispatch(Cli::parse()) {
        Ok(code) => code,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("judou: {error:#}");
            ExitCode::from(TROUBLE)
        }
    }
}

fn dispatch(cli: Cli) -> anyhow::Result<ExitCode> {
    if let Some(threads) = cli.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global()?;
    }
    match cli.command {
        Command::Tag(args) => tag::run(args),
        Command::Check(args) => check::run(args),
        Command::Train(args) => train::run(args),
        Command::Eval(args) => eval::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Info(args) => info::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "judou", &mut script);
            io::stdout().write_all(&script)?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
