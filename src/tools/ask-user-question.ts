import { isObject } from '../base/schema.ts'
import { defineTool } from './types.ts'

const option = {
  type: 'object',
  properties: { label: { type: 'string' }, description: { type: 'string' } },
  required: ['label'],
} as const

const question = {
  type: 'object',
  properties: {
    question: { type: 'string' },
    header: { type: 'string', description: '12 characters at most' },
    options: { type: 'array', minItems: 2, maxItems: 4, items: option },
    multiSelect: { type: 'boolean' },
  },
  required: ['question', 'header', 'options'],
} as const

export const askUserQuestionTool = defineTool({
  name: 'AskUserQuestion',
  description:
    'Ask the user to choose, when the answer changes what you build and the code cannot tell you. ' +
    'Put your recommendation first. They can always type another answer.',
  inputSchema: {
    type: 'object',
    properties: { questions: { type: 'array', minItems: 1, maxItems: 4, items: question } },
    required: ['questions'],
  },
  describe: ({ questions }) => ({ title: questions[0]?.question ?? '', access: { kind: 'question' } }),
  // The host has put the questions to the user, and has added what they said to the input.
  async run({ questions, answers: given, response, annotations }) {
    const answers = isObject(given) ? given : {}
    const lines = questions.map(({ question }) => `${question}\n→ ${answers[question] ?? '(no answer)'}`)
    if (response) lines.push(`They added: ${response}`)
    if (annotations) lines.push(`Their notes: ${JSON.stringify(annotations)}`)
    return {
      content: `The user answered:\n${lines.join('\n')}`,
      details: { questions, answers, response, annotations },
    }
  },
})
