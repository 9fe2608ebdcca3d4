//! Who may ask. `Host` keeps out a page whose name was rebound to this address, `Origin` keeps out
//! other sites' pages, and the token everyone else.

use std::net::IpAddr;

use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::Settings;
use super::problem::Problem;

/// What holds nothing of the tools' or of anyone's.
const OPEN_PATHS: [&str; 2] = ["/", "/healthz"];

pub fn admit(settings: &Settings, path: &str, headers: &HeaderMap) -> Result<(), Problem> {
    let forbidden = |detail: &str| Problem::new(StatusCode::FORBIDDEN, detail);
    let mut hosts =
        headers.get_all(header::HOST).iter().map(|host| host.to_str().unwrap_or_default());
    let host = hosts.next().filter(|host| hosts.next().is_none() && is_ours(settings, host));
    let host = host.ok_or_else(|| {
        forbidden("Host is not this server: if it should be, start it with --allow-host NAME")
    })?;
    let is_same = |origin: &str| matches!(origin.split_once("://"), Some(("http" | "https", site)) if site.eq_ignore_ascii_case(host));
    if !headers.get_all(header::ORIGIN).iter().all(|origin| origin.to_str().is_ok_and(is_same)) {
        return Err(forbidden(
            "Origin is another site, and only this server's own page may call it",
        ));
    }
    let Some(token) = settings
        .token
        .as_ref()
        .filter(|_| !OPEN_PATHS.contains(&path) && !path.starts_with(super::page::PREFIX))
    else {
        return Ok(());
    };
    let given =
        headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let given = given
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map_or("", |(_, token)| token.trim());
    // Digests, so that the time tells nothing of the length either.
    if Sha256::digest(given).ct_eq(&Sha256::digest(token)).into() {
        return Ok(());
    }
    Err(Problem::new(
        StatusCode::UNAUTHORIZED,
        "this server needs its token, as in Authorization: Bearer TOKEN",
    ))
}

fn is_ours(settings: &Settings, host: &str) -> bool {
    let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else {
        return false;
    };
    let name = authority.host();
    let is_address = name
        .trim_matches(['[', ']'])
        .parse::<IpAddr>()
        .is_ok_and(|address| address.is_loopback() || !settings.address.ip().is_loopback());
    let mut names = settings.allowed_hosts.iter().map(String::as_str).chain(["localhost"]);
    is_address
        || names
            .any(|allowed| allowed.eq_ignore_ascii_case(name) || allowed.eq_ignore_ascii_case(host))
}
