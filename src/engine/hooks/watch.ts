import type { Runtime } from '../session/runtime.ts'
import { fire } from './fire.ts'

/** Watches the files that the set-up's FileChanged hooks name. */
export async function syncFileWatcher(runtime: Runtime): Promise<void> {
  const { hooks } = runtime.setup
  if (hooks.some(({ event }) => event === 'FileChanged')) {
    const { watchFiles } = await import('../../extensions/hooks/file-watcher.ts')
    runtime.fileWatcher ??= watchFiles(runtime.main.workspace.root, (file_path, event) => {
      void fire(runtime.main, 'FileChanged', { file_path, event })
    })
  }
  runtime.fileWatcher?.setHooks(hooks)
}
