import type { Stats } from 'node:fs'
import { PDFDocument } from 'pdf-lib'
import { messageOf } from '../../base/errors.ts'
import { count } from '../../base/text.ts'
import { textBlock } from '../../models/blocks.ts'
import type { ToolResult } from '../types.ts'
import { MIB, readWhole } from './inspect.ts'

const MAX_FILE_MIB = 100
const MAX_SENT_MIB = 16
const MAX_PAGES_UNASKED = 10
const MAX_PAGES = 20

export async function readPdf(path: string, stats: Stats, pages: string | undefined): Promise<ToolResult> {
  const whole = readWhole(path, stats, MAX_FILE_MIB)
  const { pdf, total } = await open(path, whole)
  if (!pages && total > MAX_PAGES_UNASKED) {
    throw new Error(`${path} has ${total} pages. Choose up to ${MAX_PAGES} with "pages", like "1-5".`)
  }
  const bytes = pages ? await excerpt(pdf, pageIndexes(pages, total)) : whole
  if (bytes.length > MAX_SENT_MIB * MIB) throw new Error(`That is over ${MAX_SENT_MIB} MiB. Ask for fewer pages.`)
  const data = bytes.toString('base64')
  return {
    content: [
      textBlock(`${path}: ${pages ? `pages ${pages} of ${total}` : count(total, 'page')}`),
      { type: 'document', source: { type: 'base64', media_type: 'application/pdf', data } },
    ],
    details: { type: 'pdf', file: { filePath: path, base64: data, originalSize: whole.length } },
  }
}

async function open(path: string, bytes: Buffer): Promise<{ pdf: PDFDocument; total: number }> {
  try {
    const pdf = await PDFDocument.load(bytes, { ignoreEncryption: true, updateMetadata: false })
    if (pdf.isEncrypted) throw new Error('It is encrypted.')
    return { pdf, total: pdf.getPageCount() }
  } catch (error) {
    throw new Error(`${path} cannot be read as a PDF. ${messageOf(error)}`)
  }
}

function pageIndexes(range: string, total: number): number[] {
  const [, from, dash, to] = /^\s*(\d+)\s*(-)?\s*(\d*)\s*$/.exec(range) ?? []
  const first = Number(from)
  const last = Math.min(total, dash ? Number(to || total) : first)
  if (!(first >= 1 && first <= last)) throw new Error(`"pages" must be a page or range within 1-${total}.`)
  if (last - first >= MAX_PAGES) throw new Error(`Ask for at most ${MAX_PAGES} pages at a time.`)
  return Array.from({ length: last - first + 1 }, (_, index) => first - 1 + index)
}

async function excerpt(pdf: PDFDocument, indexes: number[]): Promise<Buffer> {
  const copy = await PDFDocument.create({ updateMetadata: false })
  for (const page of await copy.copyPages(pdf, indexes)) copy.addPage(page)
  return Buffer.from(await copy.save())
}
