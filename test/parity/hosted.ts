import { type Json, onJson, type Script, sendJson, userMessage, type World } from '../support/index.ts'

export const allow = ({ input }: Json) => ({ behavior: 'allow', updatedInput: input })
export const deny = () => ({ behavior: 'deny', message: 'NOT_LIKE_THIS' })

/** Runs one turn under a host that answers every question with `answer`. */
export async function hosted(world: World, script: Script, answer: (request: Json) => object, ...args: string[]) {
  const asked: string[] = []
  const run = await world.run(script, {
    prompt: null,
    args: ['--input-format', 'stream-json', '--permission-prompt-tool', 'stdio', ...args],
    drive(child) {
      sendJson(child, userMessage('go'))
      onJson(child, ({ type, request, request_id }) => {
        if (type === 'result') child.stdin.end()
        if (request?.subtype !== 'can_use_tool') return
        asked.push(request.tool_name)
        sendJson(child, {
          type: 'control_response',
          response: { subtype: 'success', request_id, response: answer(request) },
        })
      })
    },
  })
  return { ...run, asked, errors: run.results.map(({ error }) => error) }
}
