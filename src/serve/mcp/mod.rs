//! MCP, through the official SDK. The SDK reads numbers as doubles and keeps the last of two equal
//! keys, so a call's arguments pass through it as one string.

mod calls;

use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::response::Response;
use rmcp::ServiceExt;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::io::AsyncWriteExt;

pub(super) use self::calls::VERIFY;
use self::calls::{Calls, SOURCE_KEY};
use super::Service;
use super::problem::Problem;
use super::routes::Shared;
use crate::json::{self, Document, Node};
use crate::limits;
use crate::source::{JsonLayout, json_texts};

const PIPE_BYTES: usize = 1 << 16;

/// The message, with a call's arguments as their source text. Any other message stays as it is.
fn with_arguments_as_text(message: &[u8]) -> Cow<'_, [u8]> {
    let rewritten = Document::parse(message, limits::RECEIPT_NESTING).ok().and_then(|document| {
        let root = document.root();
        root.get("method").and_then(Node::as_str).filter(|method| *method == "tools/call")?;
        let whole = root.source();
        let arguments =
            Some(root.get("params")?.get("arguments")?.source()).filter(|it| !it.is_empty())?;
        let start = arguments.as_ptr().addr() - whole.as_ptr().addr();
        let mut out = format!(r#"{}{{"{SOURCE_KEY}":"#, whole.get(..start)?);
        json::write_string(&mut out, arguments);
        Some(out + "}" + whole.get(start + arguments.len()..)?)
    });
    rewritten.map_or(Cow::Borrowed(message), |text| Cow::Owned(text.into_bytes()))
}

pub struct OverHttp(StreamableHttpService<Calls, NeverSessionManager>);

impl OverHttp {
    /// It keeps no sessions, since a tool has no state. The server has checked the host, the origin
    /// and the size.
    pub fn new(service: &Arc<Service>) -> Self {
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true);
        let config = config.disable_allowed_hosts().with_max_request_body_bytes(usize::MAX);
        let calls = Calls::new(Arc::clone(service));
        Self(StreamableHttpService::new(move || Ok(calls.clone()), Arc::default(), config))
    }
}

pub async fn over_http(State(app): Shared, request: Request) -> Result<Response, Problem> {
    let (mut parts, body) = request.into_parts();
    let whole = app.bodies.whole(body).await?;
    parts.headers.remove(axum::http::header::CONTENT_LENGTH);
    let body = Body::from(with_arguments_as_text(&whole.bytes).into_owned());
    Ok(app.mcp.0.handle(Request::from_parts(parts, body)).await.map(Body::new))
}

/// Serves MCP on standard input and output, until the client closes them.
///
/// # Errors
/// If the client does not speak MCP.
pub fn mcp_on_stdio(service: Service) -> io::Result<()> {
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_time().build()?;
    let ((reader, mut writer), handle) = (tokio::io::duplex(PIPE_BYTES), runtime.handle().clone());
    std::thread::Builder::new().spawn(move || {
        for block in json_texts(io::stdin(), JsonLayout::Lines, limits::RECORD_BYTES.get()) {
            for text in block?.texts() {
                // For a message past the limit, the SDK gets something that it answers with a parse
                // error.
                let message = with_arguments_as_text(text.json().unwrap_or(b"too long"));
                handle.block_on(writer.write_all(&[&message, b"\n".as_slice()].concat()))?;
            }
        }
        io::Result::Ok(())
    })?;
    service.tools.look_while_idle();
    runtime.block_on(async {
        let running = Calls::new(Arc::new(service)).serve((reader, tokio::io::stdout())).await;
        running
            .map_err(|_| io::Error::other("the client did not start an MCP session"))?
            .waiting()
            .await
            .map(drop)
            .map_err(io::Error::other)
    })
}
