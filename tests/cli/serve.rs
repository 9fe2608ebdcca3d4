//! `serve`: its routes, its guards and its limits, over plain sockets. interop/ has the tests with
//! other people's clients.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStderr};

use crate::{Folder, RIGHT, UNUSABLE};

struct Server {
    child: Child,
    log: BufReader<ChildStderr>,
    address: String,
    folder: Folder,
}

impl Server {
    fn start(options: &str) -> Self {
        let folder = Folder::new();
        folder.write("token", "0123456789abcdef\n");
        let mut child =
            folder.command(format!("serve --port 0 {options}").trim_end()).spawn().unwrap();
        let (mut log, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        log.read_line(&mut line).unwrap();
        let address = line.split_once("http://").unwrap().1.split(',').next().unwrap().to_owned();
        assert!(address.starts_with("127.0.0.1:"));
        Self { child, log, address, folder }
    }

    /// Sends a request's head, for a body of this length.
    fn open(&self, line: &str, headers: &str, length: usize) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let host = if headers.contains("Host") {
            String::new()
        } else {
            format!("Host: {}\r\n", self.address)
        };
        write!(stream, "{line} HTTP/1.1\r\n{host}{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n")
            .unwrap();
        stream
    }

    fn ask(&self, line: &str, headers: &str, body: &str) -> String {
        let mut stream = self.open(line, headers, body.len());
        stream.write_all(body.as_bytes()).unwrap();
        answer(stream)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

fn answer(mut stream: TcpStream) -> String {
    let mut text = String::new();
    // A server that leaves a body unread resets the connection after its answer.
    let _ = stream.read_to_string(&mut text);
    text
}

#[track_caller]
fn assert_answer(answer: &str, status: u16, part: &str) {
    assert!(
        answer.starts_with(&format!("HTTP/1.1 {status} ")) && answer.contains(part),
        "wanted {status} and {part:?}: {answer}"
    );
}

#[test]
fn a_receipt_is_the_command_lines_and_other_errors_are_problems() {
    let server = Server::start("");
    let receipt = server.folder.pipe("run royalty - --format receipt", RIGHT).out;
    assert_answer(&server.ask("POST /tools/royalty", "", RIGHT), 200, receipt.trim());
    assert_answer(&server.ask("POST /tools/royalty", "", UNUSABLE), 422, "(ten) is not a number");
    assert_answer(&server.ask("POST /verify", "", &receipt), 200, r#""valid":true"#);
    assert_answer(&server.ask("POST /verify", "", ""), 200, r#""valid":false"#);
    for (line, body, status) in [
        ("POST /tools/royalty", "{", 400),
        ("POST /tools/royalty", &"[".repeat(99), 400),
        ("POST /tools/royalty?decimals=sale_price=6", RIGHT, 400),
        ("POST /tools/royalty/batch?map=claimed_royalty_amount=paid", RIGHT, 400),
        ("GET /tools/none", "", 404),
        ("GET /verify", "", 405),
    ] {
        assert_answer(&server.ask(line, "", body), status, "application/problem+json");
    }
}

#[test]
fn a_batch_answers_as_it_arrives_and_waits_for_a_client_that_reads_last() {
    let server = Server::start("");
    let mut stream = server.open("POST /tools/royalty/batch", "", RIGHT.len() + 3);
    writeln!(stream, "{RIGHT}").unwrap();
    assert!(BufReader::new(&stream).lines().any(|line| line.unwrap().contains("execution_hash")));
    writeln!(stream, "{{").unwrap();
    assert!(answer(stream).contains(r#"{"error":"the JSON is cut off at column 2","line":2}"#));
    // Far more each way than the sockets hold.
    let long =
        format!("{}\n", RIGHT.replace('{', &format!(r#"{{"note":"{}","#, "x".repeat(100_000))))
            .repeat(200);
    assert_eq!(
        server.ask("POST /tools/royalty/batch", "", &long).matches("execution_hash").count(),
        200
    );
}

#[test]
fn other_hosts_other_origins_and_other_tokens_are_kept_out() {
    let server = Server::start("--token-file token --allow-host rules.test");
    let tools = |headers: &str| {
        server.ask(
            "GET /tools",
            &format!("{headers}Authorization: Bearer 0123456789abcdef\r\n"),
            "",
        )
    };
    for headers in [
        "",
        "Host: localhost:1\r\nOrigin: http://localhost:1\r\n",
        "Host: [::1]:1\r\n",
        "Host: rules.test\r\n",
    ] {
        assert_answer(&tools(headers), 200, "royalty");
    }
    for headers in [
        "Host: other.test\r\n",
        "Host: localhost.other.test\r\n",
        "Origin: http://other.test\r\n",
        "Origin: null\r\n",
        "Origin: http://127.0.0.1:1\r\n",
    ] {
        assert_answer(&tools(headers), 403, "problem");
    }
    for (line, headers) in [
        ("GET /tools", ""),
        ("POST /mcp", ""),
        ("GET /page/../tools", "Authorization: Bearer 0123456789abcdeg\r\n"),
    ] {
        assert!(!server.ask(line, headers, "").contains("200 OK"), "{line}");
    }
    assert_answer(&server.ask("POST /mcp", "", ""), 401, "www-authenticate: Bearer");
    Folder::new().run("serve --host 0.0.0.0 --port 0").shows(2, "needs a bearer token");
    Folder::new().pipe("serve --port 0 --token-file -", "").shows(2, "at least 16");
}

#[test]
fn sizes_connections_and_slow_clients_are_limited() {
    let server = Server::start("--max-body 1 --max-upload 2 --max-connections 2 --timeout 1");
    assert_answer(&answer(server.open("POST /tools/royalty", "", 2 << 20)), 413, "limit of 1 MiB");
    assert_answer(
        &answer(server.open("POST /tools/royalty/batch", "", 3 << 20)),
        413,
        "limit of 2 MiB",
    );
    let server = Server::start("--max-connections 2 --timeout 1");
    let (silent, slow) =
        (TcpStream::connect(&server.address).unwrap(), server.open("POST /tools/royalty", "", 9));
    assert_answer(
        &answer(TcpStream::connect(&server.address).unwrap()),
        503,
        "limit of 2 connections",
    );
    assert_answer(&answer(slow), 408, "too slowly");
    assert_eq!(answer(silent), "");
}

#[cfg(unix)]
#[test]
fn stopping_lets_a_request_finish_and_the_log_holds_no_input() {
    let mut server = Server::start("--log");
    assert_answer(&server.ask("POST /tools/royalty?secret", "", RIGHT), 400, "takes no query");
    let mut stream = server.open("POST /tools/royalty", "Expect: 100-continue\r\n", UNUSABLE.len());
    stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
    assert!(
        std::process::Command::new("kill")
            .arg(server.child.id().to_string())
            .status()
            .unwrap()
            .success()
    );
    while TcpStream::connect(&server.address).is_ok() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    stream.write_all(UNUSABLE.as_bytes()).unwrap();
    assert_answer(&answer(stream), 422, "execution_hash");
    assert!(server.child.wait().unwrap().success());
    let mut log = String::new();
    server.log.read_to_string(&mut log).unwrap();
    assert!(
        log.starts_with("POST /tools/{tool} 400 ") && log.contains("\nPOST /tools/{tool} 422 "),
        "{log}"
    );
    assert!(!log.contains("secret") && !log.contains("ten"), "{log}");
}
