/** Packs a dropped folder, or several dropped layers, into the one file that the server takes them in. */

const ENDING = ".layers.zip";
const SAMPLE_PX = 32;

type NamedFile = [path: string, file: File];

const isPng = (name: string) => name.toLowerCase().endsWith(".png");

async function bundle(name: string, files: NamedFile[]): Promise<File> {
  const { zipSync } = await import("three/addons/libs/fflate.module.js");
  const read = files.map(async ([path, file]) => [path, new Uint8Array(await file.arrayBuffer())] as const);
  const zip = zipSync(Object.fromEntries(await Promise.all(read)), { level: 0 });
  return new File([zip as Uint8Array<ArrayBuffer>], name + ENDING);
}

async function pngsIn(folder: FileSystemDirectoryEntry, path = ""): Promise<NamedFile[]> {
  const [reader, found] = [folder.createReader(), [] as NamedFile[]];
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
    if (entries.length === 0) return found;
    for (const entry of entries) {
      if (entry.isDirectory) {
        found.push(...(await pngsIn(entry as FileSystemDirectoryEntry, `${path}${entry.name}/`)));
      } else if (isPng(entry.name)) {
        const file = await new Promise<File>((done, fail) => (entry as FileSystemFileEntry).file(done, fail));
        found.push([path + entry.name, file]);
      }
    }
  }
}

/** An image's size, and whether a good part of it is clear. */
async function lookAt(file: File): Promise<{ size: string; isCutOut: boolean }> {
  const image = await createImageBitmap(file);
  const size = `${image.width}×${image.height}`;
  const sample = new OffscreenCanvas(SAMPLE_PX, SAMPLE_PX).getContext("2d");
  sample?.drawImage(image, 0, 0, SAMPLE_PX, SAMPLE_PX);
  image.close();
  const bytes = sample?.getImageData(0, 0, SAMPLE_PX, SAMPLE_PX).data ?? [];
  const clear = [...bytes].filter((value, index) => index % 4 === 3 && value === 0);
  return { size, isCutOut: clear.length > SAMPLE_PX ** 2 / 10 };
}

/** PNGs are one character's layers if they are of one size, and all but a background are cut out. */
export async function withLayersBundled(files: File[]): Promise<File[]> {
  const pngs = files.filter(({ name }) => isPng(name));
  if (pngs.length < 2) return files;
  const looks = [];
  for (const file of pngs) looks.push(await lookAt(file).catch(() => ({ size: file.name, isCutOut: false })));
  const isOneSize = new Set(looks.map(({ size }) => size)).size === 1;
  if (!isOneSize || looks.filter(({ isCutOut }) => !isCutOut).length > 1) return files;
  const named = pngs.map((file): NamedFile => [file.name, file]);
  return [await bundle("layers", named), ...files.filter((file) => !pngs.includes(file))];
}

/** Each folder becomes one file. Call it during the drop event, after which its items are gone. */
export function droppedFiles(transfer: DataTransfer): Promise<File[]> {
  const items = [...transfer.items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()] as const);
  const files = items.map(async ([entry, file]) =>
    entry?.isDirectory ? bundle(entry.name, await pngsIn(entry as FileSystemDirectoryEntry)) : file,
  );
  return Promise.all(files).then((all) => all.filter((file) => file !== null));
}
