"""`plain.royalty` as an MCP server on standard input and output, with the official Python SDK."""

from mcp.server import MCPServer

from . import plain

server, by_hand = MCPServer("plain", log_level="ERROR"), plain.royalty()


@server.tool()
async def royalty(policy_parameters: plain.Record) -> plain.Record:
    return by_hand(policy_parameters)


server.run()
