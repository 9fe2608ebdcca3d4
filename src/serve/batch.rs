//! Many records in one request. Each such request has one thread, so that it cannot starve the
//! others.

use std::io;
use std::num::NonZeroUsize;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::header;
use axum::response::{Html, IntoResponse, Response};
use serde_json::json;

use super::body::off_thread;
use super::problem::Problem;
use super::routes::{Named, NoOptions, Options, Shared};
use crate::batch::{BadKind, Batch, Results, Summary};
use crate::receipt::Chain;
use crate::source::{self, JsonLayout, Mapping, Meter, Origin, Source};
use crate::{Outcome, report};

pub const JSON_LINES: &str = "application/x-ndjson";

/// A line for each record: its receipt, or why it has none.
fn lines(results: &Results) -> Bytes {
    if results.bad_lines.iter().all(|bad| bad.kind == BadKind::Refused) {
        return Bytes::copy_from_slice(results.receipts.lines());
    }

    let mut receipts = results.receipts.each();
    let mut bad_lines = results.bad_lines.iter();
    let mut lines = Vec::new();
    for outcome in &results.outcomes {
        let is_bad = matches!(outcome, None | Some(Outcome::Refused));
        let bad = if is_bad { bad_lines.next() } else { None };
        match bad.filter(|bad| bad.kind != BadKind::Refused) {
            Some(bad) => lines
                .extend(json!({"line": bad.number, "error": bad.cause}).to_string().into_bytes()),
            None => lines.extend(receipts.next().map(|(receipt, _)| receipt).unwrap_or_default()),
        }
        lines.push(b'\n');
    }
    lines.into()
}

pub async fn receipts(
    State(app): Shared,
    Named(tool): Named,
    _: NoOptions,
    body: Body,
) -> Result<Response, Problem> {
    let mapping = Arc::new(
        Mapping::new(tool.spec(), source::Options::default()).map_err(Problem::bad_request)?,
    );
    let (upload, (sender, mut receiver)) =
        (app.bodies.upload(body).await?, tokio::sync::mpsc::channel(4));
    tokio::task::spawn_blocking(move || {
        let issuer = app.service.issuer(tool.spec(), Chain::default());
        let batch = Batch {
            tool,
            issuer: &issuer,
            only: &Outcome::ALL,
            columns: None,
            jobs: NonZeroUsize::MIN,
        };
        let send = |_: &Results, lines: Bytes| {
            if lines.is_empty() {
                Ok(())
            } else {
                sender.blocking_send(Ok(lines)).or(Err(io::ErrorKind::BrokenPipe.into()))
            }
        };
        let source = Source::json("body", upload, JsonLayout::Lines, &mapping);
        // An error breaks the response off, so that a part never looks like the whole.
        batch
            .run(source, &mut Summary::new(tool.spec()), |results| Ok(lines(results)), send)
            .or_else(|error| sender.blocking_send(Err(error)))
    });
    let stream = futures_util::stream::poll_fn(move |context| receiver.poll_recv(context));
    Ok(([(header::CONTENT_TYPE, JSON_LINES)], Body::from_stream(stream)).into_response())
}

pub async fn report(
    State(app): Shared,
    Named(tool): Named,
    Options(query): Options,
    body: Body,
) -> Result<Response, Problem> {
    let (mut name, mut options) = ("upload".to_owned(), source::Options::default());
    for (key, value) in query {
        if key == "name" {
            name = value
        } else {
            options.add(&key, &value).map_err(Problem::bad_request)?
        }
    }
    let typed = options.as_typed();
    let mapping = Arc::new(Mapping::new(tool.spec(), options).map_err(Problem::bad_request)?);
    let upload = app.bodies.upload(body).await?;
    let page = off_thread(move || {
        let (issuer, mut summary) =
            (app.service.issuer(tool.spec(), Chain::default()), Summary::new(tool.spec()));
        let batch =
            Batch { tool, issuer: &issuer, only: &[], columns: None, jobs: NonZeroUsize::MIN };
        let source = Source::open(
            &name,
            Origin::Stream(Box::new(upload.clone())),
            &mapping,
            &Meter::new(true),
        );
        source
            .and_then(|source| batch.run(source, &mut summary, |_| Ok(()), |_, ()| Ok(())))
            .map_err(|error| upload.explain(error))?;
        Ok(report::page(tool, &summary, mapping.kept(), &typed, app.service.now()))
    });
    Ok(Html(page.await?).into_response())
}
