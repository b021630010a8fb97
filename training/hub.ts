import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { replaceFile } from '../edge/node/outputs.ts';

/** Where downloads and toolchains are kept between runs and across checkouts. */
export const cacheFolder = (): string => process.env.KNOWING_CACHE ?? join(homedir(), '.cache', 'knowing');

/** The path of the first of `files` that a pretrained model has. `source` is a folder, or a name on the Hugging Face hub. */
export async function pretrainedFile(source: string, ...files: string[]): Promise<string> {
  const path = await findPretrainedFile(source, ...files);
  if (path) return path;
  throw new Error(
    existsSync(source)
      ? `The model folder ${source} has no ${files.join(' or ')}.`
      : `The hub has no ${files.join(' or ')} for ${source}. Check the model's name.`,
  );
}

/** Like `pretrainedFile`, for a file that a model need not have. */
export async function findPretrainedFile(source: string, ...files: string[]): Promise<string | undefined> {
  const isFolder = existsSync(source);
  if (!isFolder && !/^\w[\w.-]*(\/\w[\w.-]*)?$/.test(source)) {
    throw new Error(`${source} is neither a folder nor the name of a model on the hub.`);
  }
  const folder = isFolder ? source : join(cacheFolder(), 'hub', source);
  const present = files.map((file) => join(folder, file)).find(existsSync);
  if (present || isFolder) return present;
  for (const file of files) if (await download(source, file, join(folder, file))) return join(folder, file);
}

/** False when the hub has no such file. @huggingface/hub does not fit: it refuses a mirror that sends no ETag. */
async function download(source: string, file: string, path: string): Promise<boolean> {
  const url = `${process.env.HF_ENDPOINT ?? 'https://huggingface.co'}/${source}/resolve/main/${file}`;
  const token = process.env.HF_TOKEN;
  const response = await fetch(url, { headers: token ? { authorization: `Bearer ${token}` } : {} }).catch((cause) => {
    throw new Error(`Could not reach ${url}. Download the model and name its folder instead.`, { cause });
  });
  if (!response.ok || !response.body) {
    await response.body?.cancel();
    if (response.status === 404) return false;
    throw new Error(`${url} answered ${response.status}. Check the model's name.`);
  }
  await mkdir(dirname(path), { recursive: true });
  await replaceFile(path, response.body);
  return true;
}
