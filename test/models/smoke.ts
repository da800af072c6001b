// Runs the built program against a real model. Not part of `npm test`.
//
//   npx tsx test/models/smoke.ts <model.gguf> <path to llama-server>
//
// It tries llama.cpp's server over three wire formats, then the in-process path, which installs node-llama-cpp
// (into REINS_HOME, if that is set). Each is also given a prompt that overflows its window.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Env, World } from '../support/world.ts'

const WINDOW = '1024'
const [file, serverProgram] = process.argv.slice(2)
assert(file && serverProgram, 'Usage: smoke.ts <model.gguf> <path to llama-server>')
const world = new World()

async function startServer(): Promise<string> {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address() as AddressInfo
  await once(probe.close(), 'close')
  const args = ['-m', file, '-c', WINDOW, '-t', '1', '-np', '1', '--jinja', '--host', '127.0.0.1', '--port', `${port}`]
  const server = spawn(serverProgram, args, { stdio: 'ignore' })
  world.defer(() => server.kill())
  const url = `http://127.0.0.1:${port}`
  while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
    assert.equal(server.exitCode, null, 'llama-server did not start')
    await sleep(200)
  }
  return url
}

async function check(model: string, env: Env): Promise<void> {
  const flags = [
    '--model',
    model,
    '--bare',
    '--tools',
    'Read',
    '--system-prompt',
    'Be brief.',
    '--output-format',
    'json',
  ]
  const options = { env: { ...env, CLAUDE_CODE_MAX_OUTPUT_TOKENS: '24', DISABLE_AUTO_COMPACT: '1' }, timeout: 600_000 }
  const ask = async (prompt: string) => JSON.parse((await world.exec(['-p', prompt, ...flags], options)).stdout)
  const answer = await ask('What is the capital of France?')
  assert(answer.usage.output_tokens > 0, JSON.stringify(answer))
  const overflow = await ask('Count these words. '.repeat(600))
  assert(overflow.is_error, JSON.stringify(overflow))
  assert.match(JSON.stringify(overflow), new RegExp(WINDOW))
  console.log(`${model}\n  answer: ${JSON.stringify(answer.result)}\n  overflow: ${overflow.result}`)
}

try {
  const url = await startServer()
  const providers = {
    messages: { api: 'anthropic', baseUrl: url },
    responses: { api: 'responses', baseUrl: `${url}/v1` },
  }
  world.home({ '.reins/settings.json': { providers } })
  for (const model of ['llamacpp/any', 'messages/any', 'responses/any']) await check(model, { LLAMACPP_BASE_URL: url })

  const local = `local/${resolve(file)}`
  const env = { REINS_HOME: process.env.REINS_HOME, REINS_LOCAL_THREADS: '1', CLAUDE_CODE_MAX_CONTEXT_TOKENS: WINDOW }
  const install = await world.exec(['models', 'install', local], { env, timeout: 1_800_000 })
  assert.equal(install.code, 0, install.stderr)
  await check(local, env)
} finally {
  await world.dispose()
}
