// What the checks say about a pull request. The token needs `actions: read`.
import { printable } from '../../../base/text.ts'
import { type Api, PAGE } from '../api.ts'
import type { Pull } from '../pull.ts'
import { type ActionTool, actionTool } from './server.ts'

const id = { type: 'integer', minimum: 1 } as const
const TIMESTAMP = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z /gm

export function ciTools({ octokit, repository }: Api, pull: Pull): ActionTool[] {
  return [
    actionTool({
      name: 'get_ci_status',
      description: "List the workflow runs on the pull request's latest commit.",
      inputSchema: {
        type: 'object',
        properties: { status: { type: 'string', description: 'Only this status or conclusion, such as failure' } },
      },
      readOnly: true,
      async run({ status }) {
        const query = { ...repository, ...PAGE, head_sha: pull.headCommit }
        const runs = await octokit.paginate('GET /repos/{owner}/{repo}/actions/runs', query)
        const chosen = runs.filter((run) => !status || run.status === status || run.conclusion === status)
        return (
          chosen.map((run) => `run ${run.id}, ${run.name}: ${run.conclusion ?? run.status}`).join('\n') || 'No runs.'
        )
      },
    }),
    actionTool({
      name: 'get_workflow_run_details',
      description: "List a run's jobs, and the steps that failed.",
      inputSchema: { type: 'object', properties: { run_id: id }, required: ['run_id'] },
      readOnly: true,
      async run({ run_id }) {
        const query = { ...repository, ...PAGE, run_id }
        const jobs = await octokit.paginate('GET /repos/{owner}/{repo}/actions/runs/{run_id}/jobs', query)
        const lines = jobs.flatMap((job) => [
          `job ${job.id}, ${job.name}: ${job.conclusion ?? job.status}`,
          ...(job.steps ?? []).filter((step) => step.conclusion === 'failure').map(({ name }) => `  failed: ${name}`),
        ])
        return lines.join('\n') || 'No jobs.'
      },
    }),
    actionTool({
      name: 'download_job_log',
      description: "Read a job's log.",
      inputSchema: { type: 'object', properties: { job_id: id }, required: ['job_id'] },
      readOnly: true,
      async run({ job_id }) {
        const route = 'GET /repos/{owner}/{repo}/actions/jobs/{job_id}/logs'
        const { data } = await octokit.request(route, { ...repository, job_id })
        return printable(String(data)).replace(TIMESTAMP, '') || 'The log is empty.'
      },
    }),
  ]
}
