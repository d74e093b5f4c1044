import { readFile } from "node:fs/promises";
import type { JSX } from "hono/jsx/jsx-runtime";
import { PageCache, type Pages } from "../../documents/pages/cache.ts";
import { drawPages, hasPages, pageRange, showsPages } from "../../documents/pages/pages.ts";
import type { StoredFile } from "../../store/files.ts";
import { filePath } from "./contents.ts";
import type { Scene } from "./parts.tsx";

export function canShowPages({ viewer }: Scene, file: StoredFile): boolean {
  return hasPages(file) && showsPages(viewer.runtime.config);
}

/** For the task's page, which must not wait for a conversion. */
export function pagesIfDrawn(scene: Scene, file: StoredFile): Pages | undefined {
  return canShowPages(scene, file) ? new PageCache(scene.viewer.runtime.home.pages, file.hash).read() : undefined;
}

/** `undefined` if the file cannot be drawn. */
export function pagesOf({ viewer, task }: Scene, file: StoredFile, page = 1): Promise<Pages | undefined> {
  const { home } = viewer.runtime;
  return drawPages(home.pages, { ...file, objects: home.objects }, [page], { chat: task.chatId }).catch(
    () => undefined,
  );
}

/** A JPEG. `undefined` if there is no such page. */
export async function pagePicture(scene: Scene, file: StoredFile, page: number): Promise<Buffer | undefined> {
  const pages = Number.isInteger(page) && page > 0 ? await pagesOf(scene, file, page) : undefined;
  if (!pages || page > pages.count) return undefined;
  return readFile(new PageCache(scene.viewer.runtime.home.pages, file.hash).picture(page));
}

/** Each is fetched, and if need be drawn, as it is scrolled to. */
export function PageList({ viewer, task, file, pages }: Scene & { file: StoredFile; pages: Pages }): JSX.Element {
  return (
    <ol class="pages">
      {pageRange(1, pages.count).map((page) => {
        const address = `${filePath(task.id, file, "pages")}&page=${page}`;
        const label = viewer.text("task_page.page", { page, count: pages.count });
        return (
          <li>
            <a href={address}>
              <img src={address} alt={label} width={1000} height={Math.round(1000 * pages.shape)} loading="lazy" />
            </a>
            <small>{label}</small>
          </li>
        );
      })}
    </ol>
  );
}
