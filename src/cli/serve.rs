//! `judou serve`.

use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::time::Duration;

use anyhow::Context;

use super::model_args::ModelArgs;
use super::{SUCCESS, Status};
use crate::Punctuator;
use crate::serve::{self, Limits};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judou serve
  judou serve --model runs/mine --port 9000
  curl localhost:8642/v1/tag -d '{\"text\": \"床前明月光疑是地上霜\"}'")]
pub struct Args {
    /// The port to listen on; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 8642)]
    port: u16,
    /// The address to listen on. There is no password, so anyone who can reach it can use it
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// A name, besides localhost, by which clients may call this server
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// The largest request, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 8)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=256))]
    max_request: u16,
    /// Hang up on a client that neither sends nor receives for this long
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=86_400))]
    timeout: u32,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let punctuator = Punctuator::new(args.model.load()?);
    let address = SocketAddr::new(args.host, args.port);
    let listener = TcpListener::bind(address)
        .with_context(|| format!("cannot listen on {address} (--port and --host choose another place)"))?;
    writeln!(io::stdout(), "Open http://{}/ to proofread; Ctrl-C stops the server.", listener.local_addr()?)
        .ok();
    if !args.host.is_loopback() {
        note!("judou: other machines can reach this server, and it asks for no password");
    }
    let patience = Duration::from_secs(args.timeout.into());
    let limits = Limits { allowed_hosts: args.allow_host, max_request_mib: args.max_request, patience };
    serve::run(listener, punctuator, &limits).context("cannot serve")?;
    Ok(SUCCESS)
}
