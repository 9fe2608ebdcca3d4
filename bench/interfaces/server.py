"""`POST /tools/royalty` against a constant reply of the same server, under `wrk`."""

import json
import re
import subprocess
import time
import urllib.request

from . import inputs
from .measure import ROUNDS, Setup, memory_mib, require, serving

# The requests take turns, so that no cache could help.
SCRIPT = """
local requests, turn = {}, 0
function init(arguments)
  for body in io.lines(arguments[1]) do
    local post = wrk.format("POST", nil, {["Content-Type"] = "application/json"}, body)
    table.insert(requests, arguments[2] == "POST" and post or wrk.format("GET"))
  end
end
function request()
  turn = turn % #requests + 1
  return requests[turn]
end
"""


def run(setup: Setup) -> None:
    records = inputs.sales(setup, 1000)
    bodies, script = inputs.write_lines(setup.scratch / "bodies.jsonl", records), setup.scratch / "load.lua"
    script.write_text(SCRIPT)
    with serving(setup) as (address, process_id):
        url = f"{address}/tools/royalty"

        def load(method: str, seconds: int) -> subprocess.Popen[str]:
            command = ["wrk", "-t1", "-c32", f"-d{seconds}s", "-s", str(script), url, "--", str(bodies), method]
            return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)

        rounds = [[rate(load(method, 2)) for method in ("GET", "POST")] for _ in range(ROUNDS)]
        constant, receipts = map(max, zip(*rounds, strict=True))
        sizes = [reply_bytes(url, body) for body in (None, json.dumps(records[0]).encode())]
        print("\n| 32 connections | reply, bytes | requests a second | share |\n| --- | ---: | ---: | ---: |")
        print(f"| `GET /tools/royalty`, a constant | {sizes[0]:,} | {constant:,.0f} | 100% |")
        print(f"| `POST /tools/royalty` | {sizes[1]:,} | {receipts:,.0f} | {receipts / constant:.0%} |")

        sustained, memory = load("POST", setup.load_seconds), []
        for _ in range(4):
            time.sleep(setup.load_seconds / 4)
            memory.append(f"{memory_mib(process_id, 'VmRSS'):.1f}")
        print(f"\n{setup.load_seconds} s at {rate(sustained):,.0f} a second, with no error: {', '.join(memory)} MiB.")


def rate(wrk: subprocess.Popen[str]) -> float:
    report = wrk.communicate()[0]
    require("Non-2xx" not in report and "Socket errors" not in report, f"every request succeeded:\n{report}")
    return float(re.findall(r"Requests/sec:\s+([\d.]+)", report)[0])


def reply_bytes(url: str, body: bytes | None) -> int:
    with urllib.request.urlopen(urllib.request.Request(url, body, {"Content-Type": "application/json"})) as reply:
        return len(reply.read())
