import { create, save } from "../dom.js";
import { unread } from "../state/file.js";
import { busyWith, mishap } from "../state/work.js";

/** A download that succeeds takes away the message about one that has failed. */
export function downloadButton(
  id: string,
  title: string,
  name: string,
  make: () => Blob | Promise<Blob | undefined>,
): HTMLButtonElement {
  const onclick = (): Promise<void> =>
    busyWith(async () => {
      const contents = await make();
      if (!contents) return;
      save(name, contents);
      if (!unread.peek()) mishap.value = undefined;
    });
  return create("button", { id, onclick, title: `Download ${name}` }, title);
}
