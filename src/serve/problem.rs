//! Errors as RFC 9457 problem documents.

use std::io;

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::Fault;

pub const MEDIA_TYPE: &str = "application/problem+json";

#[derive(Clone, Debug)]
pub struct Problem(pub StatusCode, pub String);

impl Problem {
    pub fn new(status: StatusCode, detail: impl ToString) -> Self {
        Self(status, detail.to_string())
    }

    pub fn bad_request(detail: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, detail)
    }

    fn document(&self) -> String {
        json!({"type": "about:blank", "title": self.0.canonical_reason(), "status": self.0.as_u16(), "detail": self.1})
            .to_string()
    }
}

impl From<io::Error> for Problem {
    /// An error of the system's is ours, and any other is about the file.
    fn from(error: io::Error) -> Self {
        Self::new(
            if error.kind() == io::ErrorKind::StorageFull || error.raw_os_error().is_some() {
                StatusCode::INTERNAL_SERVER_ERROR
            } else {
                StatusCode::BAD_REQUEST
            },
            error,
        )
    }
}

impl From<Fault> for Problem {
    fn from(fault: Fault) -> Self {
        let status = match fault {
            Fault::Internal(_) => StatusCode::INTERNAL_SERVER_ERROR,
            Fault::TooManySteps | Fault::TooMuchMemory => StatusCode::PAYLOAD_TOO_LARGE,
        };
        Self::new(status, fault)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let challenge =
            (self.0 == StatusCode::UNAUTHORIZED).then_some([(header::WWW_AUTHENTICATE, "Bearer")]);
        let retry =
            (self.0 == StatusCode::SERVICE_UNAVAILABLE).then_some([(header::RETRY_AFTER, "1")]);
        (self.0, [(header::CONTENT_TYPE, MEDIA_TYPE)], challenge, retry, self.document())
            .into_response()
    }
}

/// A whole response, for a connection whose request is never read.
pub fn too_many_connections(limit: u32) -> String {
    let body = Problem::new(
        StatusCode::SERVICE_UNAVAILABLE,
        format!("the server is at its limit of {limit} connections"),
    )
    .document();
    let head = format!(
        "content-type: {MEDIA_TYPE}\r\ncontent-length: {}\r\nretry-after: 1\r\nconnection: close",
        body.len()
    );
    format!("HTTP/1.1 503 Service Unavailable\r\n{head}\r\n\r\n{body}")
}
