"""Drives Reins through the official Python SDK, and prints what it saw. Arguments: a scenario, and the program."""

import asyncio
import json
import os
import sys

import claude_agent_sdk as sdk

scenario, cli = sys.argv[1:]
seen = {"results": [], "asked": [], "hooked": []}


async def read(messages):
    async for message in messages:
        if isinstance(message, sdk.ResultMessage):
            seen["results"].append(message.result or message.subtype)


async def one_shot():
    await read(sdk.query(prompt="go", options=sdk.ClaudeAgentOptions(cli_path=cli)))


async def decide(_tool, tool_input, context):
    seen["asked"].append(tool_input["command"])
    if tool_input["command"] == "touch denied":
        return sdk.PermissionResultDeny(message="NOT_THAT")
    return sdk.PermissionResultAllow(updated_permissions=context.suggestions)


async def guard(event, _id, _context):
    seen["hooked"].append(event["hook_event_name"])
    verdict = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "GUARDED"}
    return {"hookSpecificOutput": verdict}


async def note(event, _id, _context):
    seen["hooked"].append(event["hook_event_name"])
    return {}


@sdk.tool("add", "Adds", {"a": int, "b": int})
async def add(args):
    return {"content": [{"type": "text", "text": f"sum {args['a'] + args['b']}"}]}


async def callbacks():
    options = sdk.ClaudeAgentOptions(
        cli_path=cli,
        can_use_tool=decide,
        hooks={"PreToolUse": [sdk.HookMatcher(matcher="Write", hooks=[guard], on_failure="block")]},
        mcp_servers={"calc": sdk.create_sdk_mcp_server("calc", tools=[add])},
        allowed_tools=["mcp__calc__add"],
    )
    await read(sdk.query(prompt="go", options=options))


async def turns():
    async with sdk.ClaudeSDKClient(sdk.ClaudeAgentOptions(cli_path=cli, allowed_tools=["Bash"])) as client:
        await client.query("FIRST")
        while not os.path.exists("started"):
            await asyncio.sleep(0.02)
        await client.interrupt()
        await read(client.receive_response())
        await client.set_model("claude-haiku-4-5")
        await client.set_permission_mode("acceptEdits")
        await client.query("SECOND")
        await read(client.receive_response())


async def large():
    hooks = {"PostToolUse": [sdk.HookMatcher(hooks=[note])]}
    await read(sdk.query(prompt="go", options=sdk.ClaudeAgentOptions(cli_path=cli, allowed_tools=["Edit"], hooks=hooks)))


asyncio.run(globals()[scenario]())
print(json.dumps(seen))
