"""MCP through the official Python client, on both transports, and as raw lines for what that client cannot send."""

import asyncio
import json
import subprocess
import urllib.request

import jsonschema
import pytest
from conftest import BINARY, SWELL, rulemint
from mcp import ClientSession, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client

SOMEONE = "did:key:z6MkrJVnaZkeFzdQyMZu1cgjg7k1pZZ6pvBQ7XJPt4swbTQ2"
ROYALTY = "calculate_erc2981_royalty"
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


async def exercise(transport):
    async with transport as (read, write, *_), ClientSession(read, write) as session:
        await session.initialize()
        listed = {tool.name: tool for tool in (await session.list_tools()).tools}
        names = [tool["name"] for tool in json.loads(rulemint("list", "--format", "json").stdout)]
        assert len(listed) == len(names) + 1
        for name in names:
            described = json.loads(rulemint("describe", name, "--format", "json").stdout)
            arguments = {"policy_parameters": described["example"], "compute": "server"}
            jsonschema.validate(arguments, listed[described["mcp_name"]].input_schema)
            result = await session.call_tool(described["mcp_name"], arguments)
            ours = rulemint("run", name, "-", "--format", "receipt", stdin=json.dumps(described["example"])).stdout
            assert not result.is_error
            assert result.structured_content["artifact"] == json.loads(result.content[0].text)
            assert result.structured_content["computed_hash"] == json.loads(ours)["execution_hash"]

        parents = {"parent_hashes": ["ab" * 32], "parent_tool_ids": ["earlier"]}
        inputs = {"sale_price": 2**255 + 1, "royalty_fraction_bps": 10_000}
        artifact = (await session.call_tool(ROYALTY, {"policy_parameters": inputs} | parents)).structured_content[
            "artifact"
        ]
        assert artifact["output_payload"]["computed_royalty_amount"] == str(2**255 + 1)
        assert artifact["chain"] == parents | {"chain_depth": 1}

        refusal = await session.call_tool(ROYALTY, {"policy_parameters": {"sale_price": "ten"}})
        assert (refusal.is_error, refusal.structured_content["outcome"]) == (True, "refused")

        extra = await session.call_tool(ROYALTY, {"policy_parameters": inputs | {"claim": "1"}})
        assert extra.content[1].text == extra.structured_content["note"]
        assert extra.content[1].text.endswith("no such input: claim")

        async def verify(arguments):
            return (await session.call_tool("verify_execution_hash", arguments)).structured_content

        assert (await verify({"artifact": artifact})).items() >= {"valid": True, "replay": "same"}.items()
        stranger = {"artifact": artifact | {"tool_id": "another"}}
        assert "anyone can edit one" in (await verify(stranger))["not_established"]
        assert "is not here" in (await verify(stranger | {"require_replay": True}))["cause"]
        assert not (await verify({"artifact": artifact, "signer": SOMEONE}))["valid"]
        artifact["output_payload"]["computed_royalty_amount"] = "1"
        parts = {key: artifact[key] for key in ("policy_parameters", "output_payload")}
        found = await verify(parts | {"claimed_hash": artifact["execution_hash"]})
        assert not found["valid"]
        forged = await verify({"artifact": artifact | {"execution_hash": found["computed_hash"]}})
        assert (forged["valid"], forged["hash_valid"], forged["replay"]) == (False, True, "contradicted")


def test_on_standard_input_and_output():
    asyncio.run(exercise(stdio_client(StdioServerParameters(command=BINARY, args=["mcp"]))))


def test_over_http(server):
    asyncio.run(exercise(streamable_http_client(f"{server}/mcp")))


@pytest.mark.parametrize(
    ("price", "cause"),
    [
        ("1000.00000000000000000001", "not a whole number"),
        ("1e400", "has an exponent"),
        ('1, "sale_price": 2', "repeat a key"),
        ('1}, "claimed_royalty_amount": "1", "compute": {', "the inputs go in policy_parameters"),
    ],
)
def test_nothing_is_rounded_or_dropped_on_the_way(server, price, cause):
    arguments = f'{{"policy_parameters": {{"royalty_fraction_bps": 1, "sale_price": {price}}}}}'
    params = f'{{"name": "{ROYALTY}", "arguments": {arguments}}}'
    call = f'{{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {params}}}'
    opening = [{"id": 1, "method": "initialize", "params": HELLO}, {"method": "notifications/initialized"}]
    lines = "".join(json.dumps({"jsonrpc": "2.0"} | message) + "\n" for message in opening) + call + "\n"
    piped = subprocess.run([BINARY, "mcp"], input=lines, capture_output=True, text=True, check=True).stdout
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    with urllib.request.urlopen(urllib.request.Request(f"{server}/mcp", call.encode(), headers)) as response:
        posted = response.read()
    for answer in (piped.splitlines()[-1], posted):
        result = json.loads(answer)["result"]
        assert result["isError"]
        assert cause in result["content"][0]["text"]


async def follow_edits(folder, options):
    """Returns what the verification says of a receipt of the project's spec."""
    server = StdioServerParameters(command=BINARY, args=["mcp", *options], cwd=folder)
    async with stdio_client(server) as (read, write), ClientSession(read, write) as session:
        await session.initialize()

        async def swell(text):
            return await session.call_tool("swell", {"policy_parameters": {"t": text, "amount": 3}})

        async def save(text):
            (folder / "spec/swell.yaml").write_text(text)
            await asyncio.sleep(0.1)

        await save(SWELL.read_text())
        assert "swell" in [tool.name for tool in (await session.list_tools()).tools]
        faulted = await swell("a" * 100_000)
        assert (faulted.is_error, faulted.structured_content) == (True, None)
        assert "more memory" in faulted.content[0].text

        await save(SWELL.read_text().replace("'a', t", "'a', 'xyz'"))
        edited = (await swell("a")).structured_content
        assert edited["outcome"] == "pass"
        await save(SWELL.read_text().replace("'a', t", "'a', unknown"))
        assert (await swell("a")).structured_content["computed_hash"] == edited["computed_hash"]
        return (await session.call_tool("verify_execution_hash", {"artifact": edited["artifact"]})).structured_content


@pytest.mark.parametrize(("options", "replay"), [([], "not replayed"), (["--rules", "spec"], "same")])
def test_edits_are_picked_up_and_only_rules_verify(tmp_path, options, replay):
    (tmp_path / "spec").mkdir()
    (tmp_path / "spec/swell.yaml").write_text("")
    verified = asyncio.run(follow_edits(tmp_path, options))
    assert verified["replay"] == replay
    assert ("spec/swell.yaml" if options else "--rules") in verified["rules"][0]
