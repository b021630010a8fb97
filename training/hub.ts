import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';

/** Where downloads and toolchains are kept between runs and across checkouts. */
export const cacheFolder = (): string => process.env.KNOWING_CACHE ?? join(homedir(), '.cache', 'knowing');

/** The path of one file of a pretrained model. `source` is a folder, or a name on the Hugging Face hub. */
export async function pretrainedFile(source: string, file: string): Promise<string> {
  if (existsSync(source)) {
    if (existsSync(join(source, file))) return join(source, file);
    throw new Error(`The model folder ${source} has no ${file}.`);
  }
  if (!/^\w[\w.-]*(\/\w[\w.-]*)?$/.test(source)) {
    throw new Error(`${source} is neither a folder nor the name of a model on the hub.`);
  }
  const path = join(cacheFolder(), 'hub', source, file);
  if (existsSync(path)) return path;

  const url = `${process.env.HF_ENDPOINT ?? 'https://huggingface.co'}/${source}/resolve/main/${file}`;
  const token = process.env.HF_TOKEN;
  const response = await fetch(url, { headers: token ? { authorization: `Bearer ${token}` } : {} }).catch((cause) => {
    throw new Error(`Could not reach ${url}. Download the model and name its folder instead.`, { cause });
  });
  if (!response.ok || !response.body) throw new Error(`${url} answered ${response.status}. Check the model's name.`);
  await mkdir(dirname(path), { recursive: true });
  const partial = `${path}.${process.pid}.partial`;
  await pipeline(response.body, createWriteStream(partial));
  await rename(partial, path);
  return path;
}
