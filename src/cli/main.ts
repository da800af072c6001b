import { VERSION } from '../base/version.ts'

console.log(`${VERSION} (Reins)`)
