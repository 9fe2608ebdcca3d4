//! `serve`: its routes, its guards and its limits, over plain sockets. interop/ has the tests with
//! other people's clients.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use crate::{
    Folder, Log, PAST_THE_LIMIT, RIGHT, ROYALTY, ROYALTY_FILE, Running, SWELL, UNUSABLE, fee_spec,
    swelling,
};

struct Server {
    child: Running,
    log: Log,
    address: String,
    folder: Folder,
}

impl Server {
    fn start(options: &str) -> Self {
        Self::start_in(Folder::new(), options)
    }

    fn start_in(folder: Folder, options: &str) -> Self {
        folder.write("token", "0123456789abcdef\n");
        let mut child =
            folder.command(format!("serve --port 0 {options}").trim_end()).spawn().unwrap();
        let log = Log::of(child.stderr.take().unwrap());
        // Clients take the address from the first line.
        let line = log.wait_for("");
        let address = line.split_once("http://").unwrap().1.split(',').next().unwrap().to_owned();
        assert!(address.starts_with("127.0.0.1:"));
        Self { child: Running(child), log, address, folder }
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
            .arg(server.child.0.id().to_string())
            .status()
            .unwrap()
            .success()
    );
    while TcpStream::connect(&server.address).is_ok() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    stream.write_all(UNUSABLE.as_bytes()).unwrap();
    assert_answer(&answer(stream), 422, "execution_hash");
    assert!(server.child.0.wait().unwrap().success());
    let log = server.log.0.iter().collect::<Vec<_>>().join("\n");
    assert!(
        log.starts_with("POST /tools/{tool} 400 ") && log.contains("\nPOST /tools/{tool} 422 "),
        "{log}"
    );
    assert!(!log.contains("secret") && !log.contains("ten"), "{log}");
}

impl Server {
    /// Saves a spec, and waits for the log to say this.
    fn after_saving(&self, path: &str, spec: &str, logged: &str) {
        self.folder.write(path, spec);
        self.log.wait_for(logged);
    }

    fn fee_on_100(&self) -> String {
        self.ask("POST /tools/fee", "", r#"{"amount": 100, "claimed": 2}"#)
    }
}

fn body_of(answer: &str) -> &str {
    answer.split_once("\r\n\r\n").unwrap().1
}

#[test]
fn new_edited_and_removed_specs_are_picked_up() {
    let server = Server::start("");
    assert_answer(&server.fee_on_100(), 404, "no such tool");

    server.after_saving("spec/fee.yaml", &fee_spec("fee", "1.0.0", 2), "fee 1.0.0 now answers");
    assert_answer(&server.fee_on_100(), 200, r#""fee":"2""#);
    for route in ["GET /tools", "GET /tools/fee", "GET /openapi.json"] {
        assert_answer(&server.ask(route, "", ""), 200, "Takes 2%.");
    }

    server.after_saving("spec/fee.yaml", &fee_spec("fee", "1.0.0", 3), "fee 1.0.0 now answers");
    assert_answer(&server.fee_on_100(), 200, r#""fee":"3""#);
    assert_answer(&server.ask("GET /tools/fee", "", ""), 200, "Takes 3%.");

    std::fs::remove_file(server.folder.path("spec/fee.yaml")).unwrap();
    server.log.wait_for("fee is no longer served");
    assert_answer(&server.fee_on_100(), 404, "no such tool");
}

#[test]
fn the_last_good_spec_answers_while_it_has_a_mistake() {
    const STANDS_IN: &str = "the last good fee answers";
    let folder = Folder::new();
    let spec = fee_spec("fee", "1.0.0", 2).replace("* 2 /", "* rate /") + "use: [rates]\n";
    folder.write("rules/any-name.yaml", &spec);
    folder.write("rules/lib/rates.yaml", "constants: {rate: 2}");
    let server = Server::start_in(folder, "--rules rules");
    let receipt = body_of(&server.fee_on_100()).to_owned();

    let broken = spec.replace("floor(", "(");
    server.after_saving("rules/any-name.yaml", &broken, "error[unrounded-quotient]");
    server.log.wait_for(STANDS_IN);
    assert_answer(&server.fee_on_100(), 200, &receipt);
    assert_answer(
        &server.ask("POST /verify?require_replay=true", "", &receipt),
        200,
        r#""valid":true"#,
    );
    server.after_saving("rules/any-name.yaml", "", STANDS_IN);
    assert_answer(&server.fee_on_100(), 200, &receipt);

    server.after_saving("rules/any-name.yaml", &spec, "now answers");
    server.after_saving("rules/lib/rates.yaml", "constants: {rate: 7}", "now answers");
    assert_answer(&server.fee_on_100(), 200, r#""fee":"7""#);
}

#[test]
fn the_projects_specs_run_but_neither_verify_nor_fall_back() {
    let folder = Folder::new();
    folder.write("spec/fee.yaml", fee_spec("fee", "1.0.0", 2));
    folder.write(ROYALTY_FILE, ROYALTY.replace("floor(", "("));
    let server = Server::start_in(folder, "");

    server.log.wait_for("error[unrounded-quotient]");
    assert_answer(&server.ask("POST /tools/royalty", "", RIGHT), 503, "has a mistake");
    let receipt = server.fee_on_100();
    assert_answer(&server.ask("POST /verify", "", body_of(&receipt)), 200, r#""not_replayed":1"#);
}

#[test]
fn a_fault_is_a_problem_and_in_a_batch_a_line_of_its_own() {
    let folder = Folder::new();
    folder.write("spec/swell.yaml", SWELL);
    let server = Server::start_in(folder, "");

    for route in ["POST /tools/swell", "POST /tools/swell/explain"] {
        assert_answer(&server.ask(route, "", &swelling()), 413, PAST_THE_LIMIT);
    }
    let lines = format!("{{}}\n{}\n{{\n{{}}\n", swelling());
    let answer = server.ask("POST /tools/swell/batch", "", &lines);
    let answered: Vec<_> = answer.lines().filter(|line| line.starts_with('{')).collect();
    assert!(answered[1].contains(PAST_THE_LIMIT) && answered[1].ends_with(r#""line":2}"#));
    assert!(answered[0].contains("execution_hash") && answered[0] == answered[3]);
}

#[test]
#[cfg(unix)]
fn a_spec_that_is_replaced_with_the_same_size_and_time_is_picked_up() {
    let write_old = |folder: &Folder, name: &str, percent| {
        folder.write(name, fee_spec("fee", "1.0.0", percent));
        let file = std::fs::File::options().write(true).open(folder.path(name)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    };
    let folder = Folder::new();
    write_old(&folder, "spec/fee.YAML", 2);
    let server = Server::start_in(folder, "");
    assert_answer(&server.ask("GET /tools/fee", "", ""), 200, "Takes 2%");

    write_old(&server.folder, "next", 3);
    std::fs::rename(server.folder.path("next"), server.folder.path("spec/fee.YAML")).unwrap();
    server.log.wait_for("fee 1.0.0 now answers");
    assert_answer(&server.ask("GET /tools/fee", "", ""), 200, "Takes 3%");
}

#[test]
fn a_name_for_agents_that_two_specs_have_is_refused() {
    let folder = Folder::new();
    folder.write("spec/one.yaml", fee_spec("a_b", "1.0.0", 1));
    folder.write("spec/two.yaml", fee_spec("a-b", "1.0.0", 2));
    let server = Server::start_in(folder, "");
    let ask = |method: &str, params: &str| {
        let headers =
            "Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\n";
        let body = format!(r#"{{"jsonrpc":"2.0","id":1,"method":"{method}","params":{params}}}"#);
        server.ask("POST /mcp", headers, &body)
    };

    let called = ask("tools/call", r#"{"name":"a_b","arguments":{"policy_parameters":{}}}"#);
    assert!(called.contains("two tools are called a_b"), "{called}");
    let listed = ask("tools/list", "{}");
    assert!(listed.contains("royalty") && !listed.contains(r#""a_b""#), "{listed}");
    server.log.wait_for("agents cannot call spec/one.yaml, since spec/two.yaml is also a_b");
    assert_answer(&server.ask("GET /tools/a-b", "", ""), 200, "Takes 2%");
}
