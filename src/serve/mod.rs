//! The tools as a service: HTTP with a page and an OpenAPI document, and MCP over HTTP or standard
//! input and output.

mod batch;
mod body;
mod connections;
mod explain;
mod guard;
mod mcp;
mod openapi;
mod page;
mod problem;
mod reload;
mod routes;
mod served;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

pub use mcp::mcp_on_stdio;
pub use served::Origins;

use self::reload::Reloading;
use crate::receipt::{Chain, Issuer, Issuing, Signer, this_second};
use crate::{Spec, Timestamp, Tool};

const SHORTEST_TOKEN: usize = 16;

/// The tools to serve, and how their receipts are issued.
pub struct Service {
    tools: Arc<Reloading>,
    signer: Option<Signer>,
    fixed_time: Option<Timestamp>,
}

impl Service {
    /// Receipts have the time of their request, unless a time is given.
    #[must_use]
    pub fn new(
        tools: &[&'static dyn Tool],
        signer: Option<Signer>,
        fixed_time: Option<Timestamp>,
    ) -> Self {
        let origins = Origins { compiled: tools.to_vec(), rules: Vec::new(), project: None };
        Self::reloading(origins, signer, fixed_time)
    }

    /// The same with specs too, which are loaded again when they change. What goes wrong with one
    /// is written to standard error.
    #[must_use]
    pub fn reloading(
        origins: Origins,
        signer: Option<Signer>,
        fixed_time: Option<Timestamp>,
    ) -> Self {
        Self { tools: Reloading::new(origins), signer, fixed_time }
    }

    fn now(&self) -> Timestamp {
        self.fixed_time.unwrap_or_else(this_second)
    }

    fn issuer(&self, spec: &Spec, chain: Chain) -> Issuer {
        let at = self.now();
        Issuer::with(
            spec,
            &Issuing {
                at,
                chain,
                signer: self.signer.clone().map(|signer| Signer { created: at, ..signer }),
            },
        )
    }
}

/// What clients may take of a server.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The largest input, receipt or MCP message.
    pub body_bytes: u64,
    /// The largest batch or table.
    pub upload_bytes: u64,
    /// The most open connections.
    pub connections: u32,
    /// How long a client may keep the server waiting.
    pub patience: Duration,
}

impl Limits {
    /// Above what users really bring.
    pub const DEFAULT: Self = Self {
        body_bytes: 16 << 20,
        upload_bytes: 1 << 30,
        connections: 512,
        patience: Duration::from_secs(20),
    };
}

/// Where and for whom to serve HTTP.
pub struct Settings {
    /// The address to listen on.
    pub address: SocketAddr,
    /// The bearer token that requests must have. Any address but a loopback one needs one.
    pub token: Option<String>,
    /// The names that clients reach the server by, besides `localhost` and its address.
    pub allowed_hosts: Vec<String>,
    /// Whether each request's method, route, status and time go to standard error.
    pub logs: bool,
    /// The limits.
    pub limits: Limits,
}

/// Serves HTTP until the process is told to stop, and then lets the requests under way finish.
///
/// # Errors
/// If the settings are not safe, or the address cannot be had.
pub fn http(
    service: Service,
    settings: Settings,
    listening: impl FnOnce(SocketAddr),
) -> io::Result<()> {
    let (address, limits) = (settings.address, settings.limits);
    match &settings.token {
        None if !address.ip().is_loopback() => {
            let advice = "give one in RULEMINT_TOKEN or with --token-file";
            return Err(io::Error::other(format!(
                "{} can be reached from other machines, so it needs a bearer token: {advice}",
                address.ip()
            )));
        }
        Some(token)
            if token.len() < SHORTEST_TOKEN
                || !token.bytes().all(|byte| byte.is_ascii_graphic()) =>
        {
            return Err(io::Error::other(format!(
                "a token has at least {SHORTEST_TOKEN} printable ASCII characters, and no space"
            )));
        }
        _ => {}
    }

    // Only then, so that the address is the first thing in the log.
    let tools = Arc::clone(&service.tools);
    let listening = |address| {
        listening(address);
        tools.look_while_idle();
    };

    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
    let served = runtime.block_on(connections::serve(
        address,
        limits,
        routes::router(service, settings),
        listening,
    ));
    // What still runs has lost its client.
    runtime.shutdown_background();
    served
}
