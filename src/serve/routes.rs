//! The routes, and those of them that answer in one piece.

use std::cell::RefCell;
use std::io::Write;
use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::body::Body;
use axum::extract::{FromRequestParts, MatchedPath, Path, Query, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};

use super::body::{Bodies, off_thread};
use super::problem::Problem;
use super::{Service, Settings, batch, explain, guard, mcp, page};
use crate::audit::{Audit, Demands};
use crate::input::{Shortened, parse_record};
use crate::json::Document;
use crate::receipt::{Chain, signer_in};
use crate::{Outcome, Run, Tool};

pub const OUTCOME_HEADER: &str = "rulemint-outcome";

pub struct App {
    pub service: Arc<Service>,
    pub bodies: Bodies,
    pub mcp: mcp::OverHttp,
    settings: Settings,
}

pub type Shared = State<Arc<App>>;

pub fn router(service: Service, settings: Settings) -> Router {
    let routes = Router::new()
        .route("/tools", get(async |State(app): Shared| json(app.service.tools.now().list())))
        .route("/tools/{tool}", get(describe).post(run))
        .route("/tools/{tool}/batch", post(batch::receipts))
        .route("/tools/{tool}/report", post(batch::report))
        .route("/tools/{tool}/explain", post(explain::explain))
        .route(
            "/tools/{tool}/form",
            get(async |Named(tool)| json(explain::form(tool.spec()).to_string())),
        )
        .route("/verify", post(verify))
        .route("/openapi.json", get(openapi))
        .route("/healthz", get(async || json(r#"{"status":"ok"}"#)))
        .route("/mcp", post(mcp::over_http))
        .merge(page::routes());

    let (service, bodies) = (Arc::new(service), Bodies::new(settings.limits));
    let app = Arc::new(App { mcp: mcp::OverHttp::new(&service), service, bodies, settings });
    routes
        .fallback(async || {
            Problem::new(StatusCode::NOT_FOUND, "there is no such route: /openapi.json lists them")
        })
        .method_not_allowed_fallback(async || {
            Problem::new(StatusCode::METHOD_NOT_ALLOWED, "this route takes another method")
        })
        .layer(middleware::from_fn_with_state(Arc::clone(&app), guarded))
        .with_state(app)
}

async fn guarded(State(app): Shared, request: Request, next: Next) -> Response {
    // The route and not the path, which is the client's text.
    let logged = app.settings.logs.then(|| {
        (
            request.method().clone(),
            request.extensions().get::<MatchedPath>().cloned(),
            Instant::now(),
        )
    });
    let mut response = match guard::admit(&app.settings, request.uri().path(), request.headers()) {
        Ok(()) => next.run(request).await,
        Err(problem) => problem.into_response(),
    };
    response
        .headers_mut()
        .insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    if let Some((method, route, start)) = logged {
        let route = route.as_ref().map_or("(no route)", MatchedPath::as_str);
        let _unlogged = writeln!(
            std::io::stderr(),
            "{} {route} {} {:.1?}",
            Shortened(method.as_str()),
            response.status().as_u16(),
            start.elapsed()
        );
    }
    response
}

pub fn json(body: impl Into<Body>) -> Response {
    ([(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))], body.into())
        .into_response()
}

/// The tool that the path names.
pub struct Named(pub &'static dyn Tool);

impl FromRequestParts<Arc<App>> for Named {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Problem> {
        let name = Path::<String>::from_request_parts(parts, app).await;
        let Path(name) = name.map_err(|_| no_such_tool())?;

        let served = app.service.tools.now();
        match served.find(&name) {
            Some(tool) => Ok(Self(tool)),
            None if served.is_broken(&name) => Err(Problem::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "this tool's spec has a mistake, which the server's log shows",
            )),
            None => Err(no_such_tool()),
        }
    }
}

fn no_such_tool() -> Problem {
    Problem::new(StatusCode::NOT_FOUND, "there is no such tool: /tools lists them")
}

/// The query's names and values, in order.
pub struct Options(pub Vec<(String, String)>);

impl FromRequestParts<Arc<App>> for Options {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &Arc<App>) -> Result<Self, Problem> {
        Query::try_from_uri(&parts.uri)
            .map(|Query(pairs)| Self(pairs))
            .map_err(Problem::bad_request)
    }
}

/// An option that a route passed over could turn a wrong claim into no claim.
pub struct NoOptions;

impl FromRequestParts<Arc<App>> for NoOptions {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &Arc<App>) -> Result<Self, Problem> {
        match parts.uri.query() {
            None | Some("") => Ok(Self),
            Some(_) => {
                Err(Problem::bad_request("this route takes no query: put every input in the body"))
            }
        }
    }
}

async fn describe(State(app): Shared, Named(tool): Named) -> Result<Response, Problem> {
    app.service.tools.now().description(tool.spec().id).map(json).ok_or_else(no_such_tool)
}

async fn openapi(State(app): Shared) -> Response {
    json(app.service.tools.now().openapi(app.settings.token.is_some()))
}

async fn run(
    State(app): Shared,
    Named(tool): Named,
    _: NoOptions,
    body: Body,
) -> Result<Response, Problem> {
    thread_local! {
        static MEMORY: RefCell<(Document, Run)> = RefCell::default();
    }
    let whole = app.bodies.whole(body).await?;
    let is_large = whole.place.is_some();
    let answer = move |bytes: &[u8]| {
        let answer = |(record, run): &mut (Document, Run)| {
            parse_record(record, bytes).map_err(Problem::bad_request)?;
            Ok((
                run.try_execute(tool, record.root())?,
                app.service.issuer(tool.spec(), Chain::default()).receipt(run),
            ))
        };
        // A thread would hold a large record's memory for good.
        if is_large { answer(&mut Default::default()) } else { MEMORY.with_borrow_mut(answer) }
    };
    let (outcome, receipt) = whole.work(answer).await?;
    let mut response = json(receipt);
    response.headers_mut().insert(OUTCOME_HEADER, HeaderValue::from_static(outcome.word()));
    if outcome == Outcome::Refused {
        *response.status_mut() = StatusCode::UNPROCESSABLE_ENTITY;
    }
    Ok(response)
}

async fn verify(
    State(app): Shared,
    Options(options): Options,
    body: Body,
) -> Result<Response, Problem> {
    let mut demands = Demands::default();
    for (name, value) in options {
        match (name.as_str(), value.parse::<bool>(), signer_in(&value)) {
            ("require_replay", Ok(is_required), _) => demands.require_replay = is_required,
            ("signer", _, Some(signer)) => demands.signers.push(signer.to_owned()),
            _ => {
                return Err(Problem::bad_request(
                    "the options are require_replay=true and signer=did:key:z6Mk...",
                ));
            }
        }
    }
    let upload = app.bodies.upload(body).await?;
    off_thread(move || {
        let trusted = app.service.tools.now().trusted.clone();
        let audit =
            Audit::with_catalog(trusted, demands).within(app.settings.limits.body_bytes as usize);
        let text = crate::source::text_of(std::io::BufReader::new(upload.clone()), None);
        let result = text.and_then(|text| audit.json_of("body", text, std::num::NonZeroUsize::MIN));
        Ok(json(result.map_err(|error| upload.explain(error))?.to_string()))
    })
    .await
}
