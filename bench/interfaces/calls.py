"""Every tool on one row at a time, through each interface, beside the least that the interface can cost."""

import http.client
import json
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import rulemint

from . import inputs, samples
from .measure import Job, Setup, best_seconds, compare, print_row, require, serving

CALLS = 1000
PROCESSES = 100
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}

Ask = Callable[[str, str], bytes]


@contextmanager
def mcp_session(command: Sequence[object]) -> Iterator[Ask]:
    """Plain lines, since the SDK's client would take most of the time."""
    with subprocess.Popen([str(word) for word in command], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def send(members: str) -> None:
            assert server.stdin
            server.stdin.write(f'{{"jsonrpc":"2.0",{members}}}\n'.encode())
            server.stdin.flush()

        def ask(method: str, parameters: str) -> bytes:
            assert server.stdout
            send(f'"id":1,"method":"{method}","params":{parameters}')
            reply: bytes = server.stdout.readline()
            require(b'"result"' in reply, "the server answers")
            return reply

        ask("initialize", json.dumps(HELLO))
        send('"method":"notifications/initialized"')
        yield ask


def each(action: Callable[[Any], object], items: Sequence[object]) -> Job:
    return lambda: [action(item) for item in items]


def tool_calls(ask: Ask, name: str, lines: Sequence[str]) -> Job:
    return each(
        lambda line: ask("tools/call", f'{{"name":"{name}","arguments":{{"policy_parameters":{line}}}}}'), lines
    )


def run(setup: Setup) -> None:
    print("\nOne row, as microseconds a call.\n")
    headings = [
        "`/bin/true`",
        "`run`",
        "`batch`",
        "`verify`",
        "`GET /healthz`",
        "HTTP",
        "MCP's `ping`",
        "MCP",
        "Python",
    ]
    print_row(["tool", *headings], is_heading=True)
    with serving(setup) as (url, _), mcp_session([setup.binary, "mcp"]) as ask:
        for sample in samples.each_tool(setup, CALLS):
            seconds = time_processes(setup, sample) + time_calls(setup, sample, url, ask)
            print_row([f"`{sample.tool['name']}`", *(f"{each * 1e6:,.0f}" for each in seconds)])

        lines = [json.dumps(sale) for sale in inputs.sales(setup, CALLS)]
        with mcp_session([sys.executable, "-m", f"{__package__}.plain_mcp"]) as ask_peer:
            ours, theirs = tool_calls(ask, "calculate_erc2981_royalty", lines), tool_calls(ask_peer, "royalty", lines)
            compare("`royalty` over MCP", CALLS, {"`rulemint mcp`": ours, "the Python SDK": theirs})


def time_processes(setup: Setup, sample: samples.Sample) -> list[float]:
    name, one, receipt = sample.tool["name"], sample.first(1).lines, sample.lines.with_name("receipt.jsonl")
    setup.command("batch", name, one, "-o", receipt)()
    ours = [("run", name, one), ("batch", name, one), ("verify", receipt)]
    jobs = [setup.command(program="/bin/true"), *(setup.command(*arguments) for arguments in ours)]
    return best_seconds(jobs, PROCESSES)


def time_calls(setup: Setup, sample: samples.Sample, url: str, ask: Ask) -> list[float]:
    name, lines = sample.tool["name"], sample.lines.read_text().splitlines()
    connection = http.client.HTTPConnection(url.removeprefix("http://"))

    def request(method: str, path: str, body: bytes | None = None) -> None:
        connection.request(method, path, body, {"Content-Type": "application/json"})
        reply = connection.getresponse()
        require(reply.status in (200, 422) and bool(reply.read()), "the server answers")

    jobs = [
        each(lambda _: request("GET", "/healthz"), lines),
        each(lambda line: request("POST", f"/tools/{name}", line.encode()), lines),
        each(lambda _: ask("ping", "{}"), lines),
        tool_calls(ask, sample.tool["mcp_name"], lines),
        each(lambda record: rulemint.run(name, record).outcome, [json.loads(line) for line in lines]),
    ]
    return [seconds / CALLS for seconds in best_seconds(jobs, setup.rounds)]
