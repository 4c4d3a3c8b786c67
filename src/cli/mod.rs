//! The command line.

/// Writes a line to standard error. Unlike `eprintln!`, it goes on if nobody is listening.
macro_rules! note {
    ($($format:tt)*) => {{
        use std::io::Write as _;
        writeln!(std::io::stderr(), $($format)*).ok();
    }};
}

mod advice;
mod check;
mod destination;
#[cfg(feature = "eval")]
mod eval;
mod info;
mod model_args;
#[cfg(feature = "train")]
mod pack;
mod read_args;
#[cfg(feature = "serve")]
mod serve;
mod style_args;
mod tag;
#[cfg(feature = "train")]
mod train;

use std::ffi::OsString;
use std::io::{self, Write};
use std::num::NonZeroUsize;

use clap::{CommandFactory, Parser, Subcommand};

/// An exit status.
type Status = u8;
const SUCCESS: Status = 0;
/// The exit status of a command that could not do its job, as clap's is for bad arguments.
const TROUBLE: Status = 2;

/// Restores the punctuation of Classical Chinese verse and prose
#[derive(Parser)]
#[command(
    name = "judou",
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
    #[cfg(feature = "train")]
    Train(train::Args),
    /// Score models, or another tool's output, against punctuated text
    #[cfg(feature = "eval")]
    Eval(eval::Args),
    /// Start the proofreading page and the JSON API
    #[cfg(feature = "serve")]
    Serve(serve::Args),
    /// Describe a model: architecture, marks, training data, scores
    Info(info::Args),
    /// Save two taggers as the built-in models, with their shared tensors stored once
    #[cfg(feature = "train")]
    #[command(hide = true)]
    Pack(pack::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the `judou` command. The first argument is the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> Status {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(usage) => {
            usage.print().ok();
            return if usage.use_stderr() { TROUBLE } else { SUCCESS };
        }
    };
    match dispatch(cli) {
        Ok(code) => code,
        Err(error) if is_closed_pipe(&error) => SUCCESS,
        Err(error) => {
            note!("judou: {}", advice::explain(error.as_ref()));
            TROUBLE
        }
    }
}

fn dispatch(cli: Cli) -> anyhow::Result<Status> {
    if let Some(threads) = cli.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global()?;
    }
    match cli.command {
        Command::Tag(args) => tag::run(args),
        Command::Check(args) => check::run(args),
        #[cfg(feature = "train")]
        Command::Train(args) => train::run(args),
        #[cfg(feature = "eval")]
        Command::Eval(args) => eval::run(args),
        #[cfg(feature = "serve")]
        Command::Serve(args) => serve::run(args),
        #[cfg(feature = "train")]
        Command::Pack(args) => pack::run(args),
        Command::Info(args) => info::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "judou", &mut script);
            io::stdout().write_all(&script)?;
            Ok(SUCCESS)
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
