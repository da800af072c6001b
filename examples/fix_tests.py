"""Has Reins fix the tests, through the official Python SDK. It may edit files, and this program answers when it asks.

    pip install claude-agent-sdk
    python fix_tests.py
"""

import asyncio
import shutil
import sys

from claude_agent_sdk import (
    ClaudeAgentOptions,
    ClaudeSDKClient,
    PermissionResultAllow,
    PermissionResultDeny,
    ResultMessage,
)


async def decide(tool, tool_input, _context):
    if tool == "Bash" and tool_input["command"] == "pytest":
        return PermissionResultAllow()
    print(f"refused: {tool} {tool_input}")
    return PermissionResultDeny(message="The only command you may run is a plain `pytest`.")


async def main():
    options = ClaudeAgentOptions(
        cli_path=shutil.which("reins") or sys.exit("reins is not on the PATH"),
        permission_mode="acceptEdits",
        can_use_tool=decide,
    )
    async with ClaudeSDKClient(options) as client:
        await client.query("Run pytest, and fix what fails.")
        async for message in client.receive_response():
            if isinstance(message, ResultMessage):
                print(message.result)


asyncio.run(main())
