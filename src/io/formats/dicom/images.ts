// Reads the headers of DICOM files, and passes over those that hold no image.
import { tooLarge } from "../../../core/errors.js";
import { blameFile, corrupt, unsupported } from "../../faults.js";
import { baseName, type ByteSource, type ListedFile } from "../../binary/source.js";
import { type DicomHeader, readHeader } from "./elements.js";
import { layoutOf, MAX_FRAMES } from "./layout.js";
import { checkPixels } from "./pixels.js";
import type { Plane } from "./planes.js";
import { planesOf } from "./tiles.js";

const STORAGE_CLASSES = "1.2.840.10008.5.1.4.1.1.";

/** Spectra, waveforms, presentation states, raw data, reports and documents, which may have rows. */
const CLASSES_WITHOUT_PIXELS = /^(4\.2|66|(9|11|88|104)\.[\d.]+)$/;

/** Whether a file without pixels was never meant to have any. Directories and private objects count as such. */
function isNoImage({ elements, fileClass }: DicomHeader): boolean {
  const { classId = fileClass, rows, seriesId, modality, instanceId } = elements;
  if (classId && !classId.startsWith(STORAGE_CLASSES)) return true;
  if (classId && CLASSES_WITHOUT_PIXELS.test(classId.slice(STORAGE_CLASSES.length))) return true;
  return !!((!rows && seriesId) || (modality === undefined && instanceId));
}

export function withImageFile<T>(
  file: ListedFile,
  use: (source: ByteSource) => Promise<T>,
): Promise<T> {
  return blameFile(file.name && baseName(file.name), () => file.lend(use));
}

/** Gives `undefined` for a report, a plan or another object that is no image. */
async function openImage(file: ListedFile, source: ByteSource): Promise<Plane[] | undefined> {
  const header = await readHeader(source);
  if (!header.pixels) {
    if (isNoImage(header)) return undefined;
    throw corrupt("the file has no pixels, so it is cut short or they were stripped");
  }
  const layout = layoutOf(header);
  if (layout.frames > MAX_FRAMES) {
    throw tooLarge(`the header promises ${layout.frames} frames, and the limit is ${MAX_FRAMES}`);
  }
  checkPixels(source, header, layout);
  return planesOf({ file, header, layout });
}

export async function readPlanes(
  files: readonly ListedFile[],
): Promise<{ planes: Plane[]; others: number }> {
  const images: Plane[][] = [];
  const seen = new Set<string>();
  let others = 0;
  for (const file of files) {
    const planes = await withImageFile(file, (source) => openImage(file, source));
    const { instanceId, instanceNumber, seriesId } = planes?.[0].image.header.elements ?? {};
    // A copy counts once. Anonymisers may give all files one id, so that alone proves none.
    const identity = [instanceId, seriesId, instanceNumber, planes?.[0].position].join();
    if (!planes) others++;
    else if (!instanceId || !planes[0].position || !seen.has(identity)) images.push(planes);
    seen.add(identity);
  }
  if (images.length === 0) {
    throw unsupported(
      "this DICOM holds no image, but a directory, a report, a plan or the like: name the folder that holds the scan",
    );
  }
  return { planes: images.flat(), others };
}
