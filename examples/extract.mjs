// Prints a project's HTTP routes as JSON that is known to fit a schema. The agent can only read.
//   node extract.mjs
import { query } from 'reins'
import * as z from 'zod'

const Routes = z.object({
  routes: z.array(z.object({ method: z.string(), path: z.string(), file: z.string() })),
})

for await (const message of query({
  prompt: 'List every HTTP route that this project serves.',
  options: { outputFormat: { type: 'json_schema', schema: z.toJSONSchema(Routes, { target: 'draft-7' }) } },
})) {
  if (message.type === 'result' && message.subtype === 'success' && !message.is_error)
    console.log(JSON.stringify(Routes.parse(message.structured_output).routes, null, 2))
}
