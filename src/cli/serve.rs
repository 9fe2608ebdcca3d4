//! `serve` and `mcp`.

use std::io::{self, Write};
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::options::{Signing, read_secret};
use super::rules::Rules;
use super::status::{Failure, Status};
use super::{Tools, project};
use crate::serve::{self, Limits, Origins, Service, Settings};

const TOKEN_VARIABLE: &str = "RULEMINT_TOKEN";

#[derive(Args)]
pub struct Serve {
    /// The port; 0 takes any that is free
    #[arg(long, default_value_t = 8080)]
    port: u16,
    /// The address to listen on. Any but a loopback one needs a token
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1", alias = "bind")]
    host: IpAddr,
    /// A file with the bearer token that requests must have [default: RULEMINT_TOKEN, or else none]
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// A name that clients reach the server by, besides localhost and its address
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// Log each request's method, route, status and time, and never its content
    #[arg(long)]
    log: bool,
    #[command(flatten)]
    signing: Signing,
    #[command(flatten)]
    rules: Rules,
    /// The largest input, receipt or MCP message, in MiB
    #[arg(long, value_name = "MIB", default_value_t = Limits::DEFAULT.body_bytes >> 20, help_heading = "Limits")]
    max_body: u64,
    /// The largest batch or table, in MiB
    #[arg(long, value_name = "MIB", default_value_t = Limits::DEFAULT.upload_bytes >> 20, help_heading = "Limits")]
    max_upload: u64,
    /// The most open connections
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.connections, help_heading = "Limits")]
    max_connections: u32,
    /// How long a client may keep the server waiting
    #[arg(long, value_name = "SECONDS", default_value_t = Limits::DEFAULT.patience.as_secs() as u32, help_heading = "Limits")]
    timeout: u32,
}

#[derive(Args)]
pub struct Mcp {
    #[command(flatten)]
    signing: Signing,
    #[command(flatten)]
    rules: Rules,
}

fn service(tools: Tools<'_>, rules: &Rules, signing: &Signing) -> Result<Service, Failure> {
    // A path that is wrong from the start is more likely a typo than an edit under way.
    rules.trusted(tools)?;

    let origins = Origins {
        compiled: tools.to_vec(),
        rules: rules.paths.clone(),
        project: Some(project::specs()),
    };
    Ok(Service::reloading(origins, signing.issuing()?.signer, signing.fixed_time()?))
}

impl Serve {
    pub fn run(self, tools: Tools<'_>) -> Result<Status, Failure> {
        let token = self
            .token_file
            .as_deref()
            .map(read_secret)
            .transpose()?
            .or_else(|| std::env::var(TOKEN_VARIABLE).ok());
        let limits = Limits {
            body_bytes: self.max_body.saturating_mul(1 << 20),
            upload_bytes: self.max_upload.saturating_mul(1 << 20),
            connections: self.max_connections,
            patience: Duration::from_secs(self.timeout.into()),
        };
        let settings = Settings {
            address: SocketAddr::new(self.host, self.port),
            token: token.map(|token| token.trim().to_owned()),
            allowed_hosts: self.allow_host,
            logs: self.log,
            limits,
        };
        let listening = |address| {
            drop(writeln!(
                io::stderr(),
                "Listening on http://{address}, with MCP at /mcp. Ctrl-C stops it."
            ))
        };
        serve::http(service(tools, &self.rules, &self.signing)?, settings, listening)?;
        Ok(Status::Fine)
    }
}

impl Mcp {
    pub fn run(self, tools: Tools<'_>) -> Result<Status, Failure> {
        serve::mcp_on_stdio(service(tools, &self.rules, &self.signing)?)?;
        Ok(Status::Fine)
    }
}
